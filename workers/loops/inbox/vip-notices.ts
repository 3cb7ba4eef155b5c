import type { MailHeader } from '../../../core/capabilities/mail.ts';
import { t } from '../../../core/i18n/index.ts';
import { VIP_NOTICE } from '../../../core/loops/inbox.ts';
import { matchesSender } from '../../../core/loops/inbox-senders.ts';
import type { Item } from '../../../core/runs.ts';
import type { Lead } from '../../runtime/loop.ts';
import { headerLine, type Box } from './boundary.ts';
import { urgentBriefing } from './digest.ts';

// A VIP's mail is urgent whatever a model says, so its notice need not wait for one. Its label and draft follow.

const noticeKey = ({ key }: Item): string => key + VIP_NOTICE;

export function noticeLeads({ account, settings }: Box, { from }: MailHeader, mail: Item): Lead[] {
  if (!matchesSender(settings.vip, from.address)) return [];
  const item = { ...mail, key: noticeKey(mail) };
  const sender = { name: headerLine(from.name), address: mail.reference };
  const briefing = urgentBriefing(mail, { account, from: sender });
  const summary = t('Urgent, because the sender is a VIP.');
  const work = async () => ({ outcome: 'briefed' as const, summary, briefing });
  return [{ ...item, source: account, open: async () => ({ item, work }) }];
}

export async function hasHadNotice({ turn }: Box, mail: Item): Promise<boolean> {
  return (await turn.job.host('item.history', { key: noticeKey(mail) })).length > 0;
}
