// The Runner section of Settings.
import { Wrench } from 'lucide-react';
import { lazy } from 'react';
import type { Panel } from '../layout/panel';

export default [
  {
    id: 'runner',
    title: 'Runner',
    icon: Wrench,
    place: 'settings',
    order: 45,
    component: lazy(() => import('./RunnerSettings')),
  },
] satisfies Panel[];
