// What a returning visit knows before any module has loaded, from the storage that answers at once.

/** In localStorage: a folder will open, so its code can start loading. */
export const RETURNING = 'lathe-returning';

/** In localStorage: where the message box was when the last visit ended, as a CSS `inset`. */
export const BOX_PLACE = 'lathe-box-place';

/** In sessionStorage: what was typed before the workbench was there. It is also the id of the box that took it. */
export const EARLY_TEXT = 'lathe-early-text';
