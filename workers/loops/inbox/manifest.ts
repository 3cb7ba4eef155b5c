import { phrase } from '../../../core/i18n/index.ts';
import { InboxSettings } from '../../../core/loops/inbox-settings.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const inbox: LoopManifest<typeof InboxSettings> = {
  kind: 'inbox',
  name: phrase('Inbox triage'),
  summary: phrase('Labels your unread mail and drafts replies to what is urgent. It cannot send.'),
  needs: ['mail'],
  mode: 'sealed',
  effects: ['mail.label', 'mail.draft'],
  polls: true,
  warnsWithoutAgent: (settings) => InboxSettings.parse(settings).vip.length > 0,
  passingKeys: ['digest/'],
  defaultSchedule: '*/30 9-17 * * 1-5',
  settings: InboxSettings,
};
