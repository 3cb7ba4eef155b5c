import { phrase } from '../../../core/i18n/index.ts';
import { reachOf } from '../../../core/loops/custom/reach.ts';
import { CustomSettings } from '../../../core/loops/custom/settings.ts';
import { TEMPLATES } from '../../../core/loops/custom/templates.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const custom: LoopManifest<typeof CustomSettings> = {
  kind: 'custom',
  name: phrase('Custom loop'),
  summary: phrase('Your own loop, with no code: a source, your instructions, and what it may write.'),
  needs: [],
  mode: 'sealed',
  effects: [],
  polls: true,
  passingKeys: ['clock', 'event/'],
  defaultSchedule: '0 9 * * 1-5',
  settings: CustomSettings,
  reachOf,
  templates: TEMPLATES,
};
