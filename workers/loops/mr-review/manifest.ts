import { z } from 'zod';
import { field, Lines } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

const GENERATED = ['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'go.sum', '*.min.js'];

export const MrReviewSettings = z.strictObject({
  projects: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Projects'),
    help: phrase('One on each line. With none, it reviews wherever you are asked to.'),
    example: 'group/app',
  }),
  includeDrafts: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Review merge requests that are marked as drafts'),
  }),
  maxNotes: field(z.int().min(1).max(50).default(10), {
    kind: 'number',
    label: phrase('Notes on lines in one review'),
    help: phrase('Further findings go into the summary.'),
  }),
  skipFiles: field(Lines.default(GENERATED), {
    kind: 'lines',
    label: phrase('Files to leave unread'),
    help: phrase('Patterns such as *.snap or vendor/**. The review names what it left out.'),
    advanced: true,
  }),
  maxReviews: field(z.int().min(1).max(100).default(5), {
    kind: 'number',
    label: phrase('Reviews in one run'),
    help: phrase('The rest wait for the next run.'),
    advanced: true,
  }),
});
export type MrReviewSettings = z.infer<typeof MrReviewSettings>;

export const mrReview: LoopManifest<typeof MrReviewSettings> = {
  kind: 'mr-review',
  name: phrase('Merge request reviews'),
  summary: phrase('Reads the merge requests that await your review, and leaves notes that only you can see.'),
  needs: ['changes'],
  mode: 'sealed',
  effects: ['review.draft'],
  polls: true,
  hints: { prefix: 'notes/', kept: 500 },
  defaultSchedule: '0 * * * *',
  settings: MrReviewSettings,
};
