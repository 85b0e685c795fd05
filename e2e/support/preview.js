// Short ways to call the preview's tools, and to reach the page that a panel or a review shows.

export const view = (path) => ['view_page', { path }];

export const use = (action, target, text) => ['use_page', { action, target, text }];

/** The frame that is on show in a part of Lathe's window. */
export const shownFrame = (within) => within.locator('.page-holder > iframe:not([inert])');

export const pageIn = (within) => shownFrame(within).contentFrame().frameLocator('iframe');

/** The share of pixels in which two PNG images of one size clearly differ. */
export const differenceOf = (page, ...images) =>
  page.evaluate(
    async (encoded) => {
      const [first, second] = await Promise.all(
        encoded.map(async (data) => {
          const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
          const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
          pen.drawImage(bitmap, 0, 0);
          return pen.getImageData(0, 0, bitmap.width, bitmap.height).data;
        }),
      );
      let differing = 0;
      for (let at = 0; at < first.length; at += 4) {
        if ([0, 1, 2].some((channel) => !(Math.abs(first[at + channel] - second[at + channel]) < 32))) differing++;
      }
      return differing / (first.length / 4);
    },
    images.map((image) => image.toString('base64')),
  );
