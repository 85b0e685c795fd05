// What the executor needs of the page.
import type { Path } from '../core/path';
import type { Proposal, Proposed } from '../core/proposal';
import type { Person } from '../core/question';
import type { Review } from '../core/review/review';
import type { Catalogue } from '../core/tool';

/** What concerns the folder as a whole, and work of the person's own. */
export interface Host extends Person {
  /** `chatId` names the chat whose job it was. Resolves to whether anything was written. */
  propose(description: string, proposal: Proposed & Pick<Review, 'branch'>, chatId?: string): Promise<boolean>;
  writeForPerson(description: string, proposal: Proposal): Promise<void>;
  toolsChanged(catalogue: Catalogue): void;
  secretMoved(path: Path, isSecret: boolean): void;
  writeProgress(done: number, total: number): void;
}
