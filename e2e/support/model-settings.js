// What a person does in the Models section of Settings.

/** Leaves Settings open, and returns that dialog. */
export async function addServer(person, kind, address, key = '') {
  const settings = person.dialog('Settings');
  if (!(await settings.isVisible())) await person.openSettings('Models');
  await person.click('Add a server', settings);
  await person.choose('Kind', kind);
  await settings.getByLabel('Address').fill(address);
  await settings.getByLabel('API key').fill(key);
  await person.click('Add and test', settings);
  await person.button('Add a server', settings).waitFor();
  return settings;
}

/** For the chosen model. A generated model is small, so Automatic would give it no tools. */
export async function setToolCalls(person, label) {
  await person.sees('On this machine');
  const settings = await person.openSettings('Models');
  await person.choose('Tool calls', label);
  await person.click('Close', settings);
}
