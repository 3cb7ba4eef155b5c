import { z } from 'zod';
import { field, Lines } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

const Days = z.int().min(0).max(3650);

export const StaleWorkSettings = z.strictObject({
  issueDays: field(Days.default(14), { kind: 'number', label: phrase('Days before an issue is idle') }),
  changeDays: field(Days.default(7), {
    kind: 'number',
    label: phrase('Days before a merge request is idle'),
  }),
  reviewDays: field(Days.default(3), { kind: 'number', label: phrase('Days before a review is overdue') }),
  excludeLabels: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Skip issues with these labels'),
    example: 'backlog',
    advanced: true,
  }),
});

export const staleWork: LoopManifest<typeof StaleWorkSettings> = {
  kind: 'stale-work',
  name: phrase('Stale work'),
  summary: phrase('Lists your idle issues and merge requests, and reviews left waiting. It nudges nobody.'),
  needs: ['issues'],
  accepts: ['changes'],
  effects: [],
  passingKeys: [''],
  defaultSchedule: '0 9 * * 1',
  settings: StaleWorkSettings,
};
