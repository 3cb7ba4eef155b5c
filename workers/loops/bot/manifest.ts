import { BOT_KIND, BotSettings } from '../../../core/bots/settings.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

/** Its code is in `workers/bots/`, since messages start its runs and no slot does. */
export const bot: LoopManifest<typeof BotSettings> = {
  kind: BOT_KIND,
  name: phrase('Chat bot'),
  summary: phrase('Answers you, and teammates if you let it, in Slack or Discord.'),
  needs: ['chat'],
  accepts: ['code', 'mail', 'calendar'],
  mode: 'tools',
  effects: ['chat.send', 'chat.mark'],
  polls: true,
  passingKeys: [''],
  defaultSchedule: '',
  settings: BotSettings,
};
