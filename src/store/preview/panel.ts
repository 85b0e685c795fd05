// What the Preview panel shows, and at which width.
import { create } from 'zustand';
import type { Path } from '../../core/path';
import { keptForFolder } from '../kept';
import { showPanel } from '../layout';

export type PageWidth = 'fit' | 'phone' | 'desktop';

/** `address` is empty until a page is chosen. */
export const usePreview = keptForFolder('preview', { address: '', width: 'fit' as PageWidth, showsConsole: false });

export const FILES = 'files';

/** `FILES` or a dev server's address, once the person has chosen. */
export const useSource = create<{ source?: string }>(() => ({}));

export function showPage(address: Path | string): void {
  usePreview.setState({ address });
  useSource.setState(({ source }) => ({ source: source && FILES }));
  showPanel('beside', 'preview');
}
