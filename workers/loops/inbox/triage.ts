import { z } from 'zod';
import { DAY } from '../../../core/basics.ts';
import type { MailHeader } from '../../../core/capabilities/mail.ts';
import type { EffectOf, Proposal } from '../../../core/effects.ts';
import { sentences, t } from '../../../core/i18n/index.ts';
import { type MailDetail } from '../../../core/loops/inbox.ts';
import { matchesSender } from '../../../core/loops/inbox-senders.ts';
import { labelOf, URGENT } from '../../../core/loops/inbox-settings.ts';
import { toProblem, unlessGone, type Problem } from '../../../core/problem.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import type { Desk } from '../../runtime/loop.ts';
import { hasAnswered, whyTakenCareOf } from '../../runtime/mail-thread.ts';
import { headerLine, type Box } from './boundary.ts';
import { tallied, urgentBriefing } from './digest.ts';
import { recipientsOf, replySubject, whyNoReader } from './reply-rules.ts';
import { writeReply } from './reply.ts';
import { meetsAnyMessage, type Sorter } from './sorter.ts';
import { hasHadNotice } from './vip-notices.ts';

/** A draft that is held or on its way is not in the mailbox yet, so threads that got one are noted. */
const Drafted = z.array(z.object({ thread: z.string(), message: z.string(), at: z.string() }));
const DRAFTS_NOTED_FOR = 14 * DAY;

interface Reply {
  /** What became of it, as a sentence. */
  readonly note?: string;
  readonly effect?: EffectOf<'mail.draft'>;
  readonly problem?: Problem;
  readonly memory?: ItemReport['memory'];
}

export function labelProposal({ account, message, category }: MailDetail): Proposal {
  return { role: 'label', account, effect: { kind: 'mail.label', message, label: labelOf(category) } };
}

/** Of the model's answers only a category's name and a draft's words get into the report. */
export async function triage(
  box: Box,
  sort: Sorter,
  message: MailHeader,
  item: Item,
  desk: Desk,
): Promise<ItemReport> {
  const { account, settings } = box;
  const isVip = matchesSender(settings.vip, message.from.address);
  const answered = await unlessGone(sort(message, desk)).catch((error: unknown) => {
    // The owner's rule does not depend on the answer, so it holds when this message gets none.
    if (!isVip || meetsAnyMessage(error)) throw error;
    return URGENT;
  });
  if (!answered)
    return { outcome: 'skipped', summary: t('The message has been moved or deleted in the meantime.') };

  const category = isVip ? URGENT : answered;
  const isUrgent = category === URGENT;
  const reply = isUrgent && settings.drafts ? await replyTo(box, desk, message).catch(withoutDraft) : {};
  const detail: MailDetail = {
    kind: 'inbox',
    account,
    message: message.id,
    from: { name: headerLine(message.from.name), address: item.reference },
    receivedAt: message.receivedAt,
    category,
    decidedBy: isVip ? 'vip' : 'model',
    replyTo: reply.effect?.to,
  };
  const sorted = isVip
    ? t('Urgent, because the sender is a VIP.')
    : t('Sorted as {{category}}.', { category });

  return {
    outcome: reply.effect ? 'drafted' : 'labelled',
    summary: sentences(sorted, reply.note),
    problem: reply.problem,
    detail,
    proposals: [
      labelProposal(detail),
      ...(reply.effect ? [{ role: 'draft', account, effect: reply.effect }] : []),
    ],
    precondition: { kind: 'mail-unchanged', account, message: message.id, unanswered: Boolean(reply.effect) },
    attention: reply.effect && t('A reply waits in your Drafts.'),
    briefing:
      isUrgent && !(isVip && (await hasHadNotice(box, item)))
        ? urgentBriefing(item, detail, reply.note)
        : undefined,
    memory: { ...reply.memory, ...(await tallied(box.turn, item, detail)) },
  };
}

async function replyTo(box: Box, desk: Desk, message: MailHeader): Promise<Reply> {
  const { turn, account, mailbox, owner } = box;
  const noReader = whyNoReader(box, message);
  if (noReader) return { note: noReader };
  const thread = await mailbox.thread(message);
  const takenCareOf = whyTakenCareOf(owner, message, thread);
  if (takenCareOf) return { note: takenCareOf };

  const name = `drafted/${account}`;
  const drafted = ((await turn.recall(name, Drafted)) ?? []).filter(
    (one) => one.message !== message.id && Date.parse(one.at) > Date.now() - DRAFTS_NOTED_FOR,
  );
  if (drafted.some((one) => one.thread === message.thread && !hasAnswered(owner, thread, one.at)))
    return { note: t('No draft, because an earlier message in the thread got one.') };

  const body = await writeReply(box, desk, { message, thread });
  return {
    note: t('A reply is drafted.'),
    effect: {
      kind: 'mail.draft',
      message: message.id,
      to: recipientsOf(box, message),
      subject: replySubject(message),
      body,
    },
    memory: { [name]: [...drafted, { thread: message.thread, message: message.id, at: message.receivedAt }] },
  };
}

/** The owner still has to hear of urgent mail whose draft went wrong. */
function withoutDraft(error: unknown): Reply {
  if (meetsAnyMessage(error)) throw error;
  return { note: t('A reply could not be drafted.'), problem: toProblem(error) };
}
