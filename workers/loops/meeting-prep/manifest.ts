import { z } from 'zod';
import { field } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const MeetingSettings = z.strictObject({
  minutesBefore: field(z.int().min(1).max(1440).default(45), {
    kind: 'number',
    label: phrase('Minutes before a meeting'),
    help: phrase(
      'The brief is written on that minute. The schedule only says how often to read the calendar.',
    ),
  }),
  mailDays: field(z.int().min(1).max(90).default(14), {
    kind: 'number',
    label: phrase('Days of mail to look back'),
    help: phrase('Only the subject, sender and date of a message are read.'),
    advanced: true,
  }),
});
export type MeetingSettings = z.infer<typeof MeetingSettings>;

export const meetingPrep: LoopManifest<typeof MeetingSettings> = {
  kind: 'meeting-prep',
  name: phrase('Meeting briefs'),
  summary: phrase('Before each meeting, sends its agenda, the state of the linked work and the recent mail.'),
  needs: ['calendar'],
  accepts: ['mail', 'issues', 'code', 'pages'],
  mode: 'sealed',
  effects: [],
  polls: true,
  punctual: true,
  passingKeys: [''],
  hints: { prefix: 'history/', kept: 1000 },
  defaultSchedule: '*/15 * * * *',
  settings: MeetingSettings,
};
