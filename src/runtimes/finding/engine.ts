// The finder's one entry, so that it loads as one piece on first use.
export { find } from './find';
export { followMoves, followRename } from './follow';
export { looseEndsOf, versionsOf } from './loose-ends';
export { openProject } from './project';
export { testCommandOf } from './test-command';
