// What the Preview panel shows, and at which width.
import type { Path } from '../../core/path';
import { keptForFolder } from '../kept';
import { showPanel } from '../layout';

export type PageWidth = 'fit' | 'phone' | 'desktop';

/** `address` is empty until a page is chosen. */
export const usePreview = keptForFolder('preview', { address: '', width: 'fit' as PageWidth, showsConsole: false });

export function showPage(address: Path | string): void {
  usePreview.setState({ address });
  showPanel('beside', 'preview');
}
