import { z } from 'zod';
import { field } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const DailyDigestSettings = z.strictObject({
  urgentMail: field(z.boolean().default(true), {
    kind: 'switch',
    label: phrase('Include urgent mail'),
    help: phrase('The sender and subject of what your inbox loops found urgent since the last brief.'),
  }),
  linesEach: field(z.int().min(1).max(50).default(8), {
    kind: 'number',
    label: phrase('Lines in each section'),
  }),
});

export const dailyDigest: LoopManifest<typeof DailyDigestSettings> = {
  kind: 'daily-digest',
  name: phrase('Morning brief'),
  summary: phrase(
    'One brief of your meetings, reviews, to-dos, issues, urgent mail and what your loops did.',
  ),
  needs: [],
  accepts: ['issues', 'changes', 'todos', 'calendar'],
  effects: [],
  recaps: true,
  passingKeys: [''],
  defaultSchedule: '30 8 * * 1-5',
  settings: DailyDigestSettings,
};
