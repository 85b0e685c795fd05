// The live preview of the project's pages.
import { AppWindow } from 'lucide-react';
import { lazy } from 'react';
import type { Panel } from '../layout/panel';

export default [
  {
    id: 'preview',
    title: 'Preview',
    icon: AppWindow,
    place: 'beside',
    order: 10,
    component: lazy(() => import('./PreviewPanel')),
  },
] satisfies Panel[];
