// The Settings dialog. Each feature brings its own section.
import { useState } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { useFolder } from '../../store/folder/folder';
import { showSettings, useView } from '../../store/layout';
import { Boundary } from '../kit/Boundary';
import { Dialog } from '../kit/Dialog';
import { panelsAt } from '../layout/all-panels';
import './settings.css';

/** The other sections are about the open folder, or need its executor. */
const WITHOUT_A_FOLDER = ['general', 'models', 'storage'];

export default function Settings() {
  const section = useView(({ settings }) => settings ?? undefined);
  const hasFolder = useFolder(({ stage }) => stage.kind === 'open');
  const panels = panelsAt('settings').filter(({ id }) => hasFolder || WITHOUT_A_FOLDER.includes(id));
  // A section stays once it was shown, and with it a form that is half filled.
  const [visited, setVisited] = useState<string[]>([]);
  if (section && !visited.includes(section)) setVisited([...visited, section]);
  return (
    <Dialog title="Settings" size="large" bare onClose={() => showSettings(null)}>
      <Tabs
        className="settings"
        orientation="vertical"
        selectedKey={section}
        onSelectionChange={(id) => showSettings(String(id))}
      >
        <TabList className="settings-tabs" aria-label="Sections">
          {panels.map(({ id, title, icon: Icon }) => (
            <Tab key={id} id={id} className="list-row">
              <Icon className="muted" />
              {title}
            </Tab>
          ))}
        </TabList>
        {panels.map((panel) => (
          <TabPanel
            key={panel.id}
            id={panel.id}
            className="settings-section"
            shouldForceMount={visited.includes(panel.id)}
          >
            <Boundary name={panel.title}>
              <panel.component />
            </Boundary>
          </TabPanel>
        ))}
      </Tabs>
    </Dialog>
  );
}
