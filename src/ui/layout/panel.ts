// How a feature docks into the window: each `ui/FEATURE/panels.ts` exports a list of these as its default.
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

export type Panel = {
  id: string;
  title: string;
  icon: LucideIcon;
  /** `editor`, shown while files are open, and `beside` share the area beside the chat. `settings` is in that dialog. */
  place: 'side' | 'beside' | 'bottom' | 'editor' | 'settings';
  /** Lower comes first. */
  order: number;
  /** Made with `lazy`. The frame draws the title; a docked or editor panel fills a column and scrolls itself. */
  component: ComponentType;
};
