// Many programs colour their output even with no terminal. To a model, and to a pattern, that is noise.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with Escape
const COLOUR = /\x1b\[[\d;]*m/g;

export const withoutColours = (text: string): string => text.replace(COLOUR, '');
