import { z } from 'zod';
import { field, Lines } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const CiDoctorSettings = z.strictObject({
  projects: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Projects'),
    help: phrase(
      'One on each line. With none, it takes your 20 most active and those of your merge requests.',
    ),
    example: 'group/app',
  }),
  defaultBranches: field(z.boolean().default(true), {
    kind: 'switch',
    label: phrase('Watch default branches'),
  }),
  ownChanges: field(z.boolean().default(true), {
    kind: 'switch',
    label: phrase('Watch your own merge requests'),
  }),
  maxPipelines: field(z.int().min(1).max(100).default(5), {
    kind: 'number',
    label: phrase('Failed pipelines in one run'),
    help: phrase('The rest wait for the next run.'),
    advanced: true,
  }),
});
export type CiDoctorSettings = z.infer<typeof CiDoctorSettings>;

export const ciDoctor: LoopManifest<typeof CiDoctorSettings> = {
  kind: 'ci-doctor',
  name: phrase('CI doctor'),
  summary: phrase('Reads the logs of failed pipelines, and tells you what broke and how to fix it.'),
  needs: ['ci', 'changes'],
  mode: 'sealed',
  effects: [],
  polls: true,
  hints: { prefix: 'green/', kept: 1000 },
  defaultSchedule: '0 * * * *',
  settings: CiDoctorSettings,
};
