import { isFromOwner, reachIn } from '../../core/bots/seat.ts';
import { fitReply, type Mark, type Speech } from '../../core/bots/speech.ts';
import type { EffectOf } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { needsApproval } from '../../core/policy.ts';
import { fail } from '../../core/problem.ts';
import type { Conversation, ThreadMessage } from '../../core/protocol/chat.ts';
import type { Item, ItemReport } from '../../core/runs.ts';
import { clip } from '../../core/text/plain.ts';
import type { Context } from '../context.ts';
import { holdBatch } from '../effects/batch.ts';
import { deliver } from '../effects/deliver.ts';
import { journalProposals, keyOf, screenProposals } from '../effects/door.ts';
import type { Batch } from '../ledger/batches.ts';
import type { MessageRow } from '../ledger/chat-messages.ts';
import type { Wake } from '../ledger/chat-wakes.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { runNamed } from '../runs/record.ts';
import { botNamed, type Bot } from './bot.ts';
import { tellOfUnanswered } from './cards.ts';
import { judgeMessages } from './hear.ts';
import { longReplies } from './long-replies.ts';
import { dueWakes, isSamePlace, mayServe, reminderIn, setReminder, settleWake } from './wakes.ts';

// The refusals here are for the agent, so they are in English whatever the owner's language.

const MOST_WRITES = { 'chat.send': 4, 'chat.mark': 6 };
type Write = keyof typeof MOST_WRITES;
const LONGEST_SUMMARY = 2000;

/** One turn under way. All that must outlive a crash is in the ledger: a resumed turn reads the thread again. */
export interface BotTurn {
  readonly run: string;
  readonly conversation: Conversation;
  readonly wake: Wake;
  readonly item: Item;
  readonly writes: Record<Write, number>;
  /** The ids of the messages that the agent has pulled. */
  readonly pulled: Set<string>;
}

/** The owner may take a right back in the middle of a turn. */
export function botOfTurn(context: Context, { wake, conversation, run, item }: BotTurn): Bot {
  const bot = botNamed(context, wake.bot);
  const isUnchanged =
    bot.account === conversation.account && reachIn(bot.seat, wake.channel) === conversation.reach;
  if (!isUnchanged || !mayServe(bot, wake) || !context.ledger.items.get(run, item.key)?.active)
    fail('refused', 'You may no longer take part in this thread. End your turn.');
  return bot;
}

export function readThread(context: Context, turn: BotTurn): ThreadMessage[] {
  const { seat } = botOfTurn(context, turn);
  const kept = threadOf(context, turn).filter(({ text, isRead }) => text !== '' || !isRead);
  const whole = longReplies(context, kept);
  return kept.map((message) => {
    turn.pulled.add(message.id);
    return {
      ...message,
      text: whole.get(message.id) ?? message.text,
      isFromOwner: isFromOwner(seat, message),
    };
  });
}

export async function send(context: Context, turn: BotTurn, speech: Speech): Promise<string> {
  const { ledger } = context;
  const bot = botOfTurn(context, turn);
  if (threadOf(context, turn).some(({ id, isRead }) => !isRead && !turn.pulled.has(id)))
    fail('refused', 'Nothing was sent: the thread has unread messages. Call read_thread, then send.');
  const { place } = turn.conversation;
  const { batch, reminds } = ledger.transaction(() => {
    const effect = { kind: 'chat.send', ...place, ...fitReply(speech.text, speech.summary) } as const;
    const isRepeat = nthWrite(context, turn, effect.kind, turn.writes[effect.kind] + 1) !== undefined;
    const journalled = journal(context, bot, turn, effect);
    // A resumed turn's repeat goes nowhere, so it answers nothing that has come since, and waits for no reply.
    if (isRepeat) return { batch: journalled, reminds: reminderIn(context, bot.id, place) !== undefined };
    ledger.chatWakes.put({ ...turn.wake, answered: [...turn.pulled] });
    const minutes = journalled.state === 'open' ? speech.remindAfterMinutes : 0;
    return { batch: journalled, reminds: setReminder(context, turn.wake, minutes) };
  });
  context.changes.announce('status');
  const fate = await fateOf(context, batch);
  return speech.remindAfterMinutes > 0 && !reminds ? `${fate} No reminder was set.` : fate;
}

export async function mark(context: Context, turn: BotTurn, { message, state, note }: Mark): Promise<string> {
  const bot = botOfTurn(context, turn);
  if (!threadOf(context, turn).some(({ id }) => id === message))
    fail('refused', 'No message in this thread has that id.');
  if (mustAsk(context, bot, turn)) return 'Not marked: this bot asks its owner before it writes.';
  const effect = { kind: 'chat.mark', ...turn.conversation.place, message, state, body: note } as const;
  return fateOf(
    context,
    context.ledger.transaction(() => journal(context, bot, turn, effect)),
  );
}

/** By the journal, so that what was written before a crash counts. */
function nthWrite(
  { ledger }: Context,
  { wake, item }: BotTurn,
  kind: Write,
  nth: number,
): EffectRow | undefined {
  const written = ledger.effects.get(keyOf(wake.bot, item.key, revisionOf(kind, nth), kind));
  return written?.status === 'stale' ? undefined : written;
}

function repliesOf(context: Context, turn: BotTurn): string[] {
  return Array.from({ length: MOST_WRITES['chat.send'] }).flatMap((_, before) => {
    const effect = nthWrite(context, turn, 'chat.send', before + 1)?.effect;
    return effect?.kind === 'chat.send' ? (effect.attachment?.text ?? effect.body) : [];
  });
}

/** What the agent says of its own turn counts for nothing. */
export function judgeTurn<Report extends ItemReport>(
  context: Context,
  turn: BotTurn,
  report: Report,
): Report {
  if (report.outcome === 'waiting' || report.outcome === 'failed') return report;
  const replies = repliesOf(context, turn);
  return replies.length > 0
    ? { ...report, outcome: 'answered', summary: clip(replies.join('\n\n'), LONGEST_SUMMARY) }
    : { ...report, outcome: 'unanswered', summary: silence() };
}

function silence(): string {
  return t('The agent ended its turn without speaking.');
}

/**
 * Only now do its messages count as read. One that came after its last word gets a turn of its own.
 * If it has not spoken, the owner hears the report's summary, and if it failed too, nothing counts as read.
 */
export function closeTurn(
  context: Context,
  turn: BotTurn,
  report?: Pick<ItemReport, 'outcome' | 'summary'>,
): void {
  const { ledger } = context;
  const bot = botNamed(context, turn.wake.bot);
  const handled = new Set(ledger.chatWakes.get(turn.wake.id)?.answered ?? turn.pulled);
  const whyUnanswered = repliesOf(context, turn).length > 0 ? undefined : (report?.summary ?? silence());
  const isRead = whyUnanswered === undefined || report?.outcome !== 'failed';
  ledger.transaction(() => {
    for (const message of threadOf(context, turn))
      if (handled.has(message.id) && !message.isRead) ledger.chatMessages.put({ ...message, isRead });
    for (const wake of dueWakes(context, bot)) {
      if (wake.id === turn.wake.id || (isSamePlace(wake, turn.wake) && handled.has(wake.message)))
        settleWake(context, bot, { ...wake, run: turn.run }, whyUnanswered);
    }
    if (whyUnanswered) tellOfUnanswered(context, bot, whyUnanswered);
  });
}

export function threadOf(context: Context, { wake }: BotTurn): MessageRow[] {
  judgeMessages(context);
  return context.ledger.chatMessages.inThread(wake.bot, wake);
}

/** A turn's nth write always has the same key, so in a turn that resumes the first words stand. */
function journal(context: Context, bot: Bot, turn: BotTurn, effect: EffectOf<Write>): Batch {
  const { kind } = effect;
  if (turn.writes[kind] >= MOST_WRITES[kind])
    fail('refused', 'That is too many for one turn. End your turn.');
  const { proposals, hadSecret } = screenProposals(context, bot.loop, {
    proposals: [{ role: kind, account: bot.account, effect }],
  });
  if (hadSecret)
    fail('refused', 'Nothing was sent: the text holds what looks like a secret. Leave that out.');
  const nth = ++turn.writes[kind];
  const earlier = nthWrite(context, turn, kind, nth);
  const standing = earlier && context.ledger.batches.get(earlier.batch);
  if (standing) return standing;
  const item = { ...turn.item, revision: revisionOf(kind, nth) };
  const batch = journalProposals(
    context,
    { loop: bot.id, run: turn.run, item, precondition: undefined },
    proposals,
  );
  if (!mustAsk(context, bot, turn))
    return context.ledger.batches.put({ ...batch, approved: turn.conversation.reach === 'private' });
  holdBatch(context, batch, runNamed(context, turn.run).writes === 'rehearse' ? 'rehearse' : 'ask');
  return { ...batch, state: 'held' };
}

function revisionOf(kind: string, count: number): string {
  return `${kind}/${count}`;
}

/** What goes to the owner alone goes out in every mode, as a digest does. */
function mustAsk(context: Context, bot: Bot, { run, conversation }: BotTurn): boolean {
  const modes = [bot.loop.writes, runNamed(context, run).writes];
  return conversation.reach !== 'private' && modes.some((writes) => needsApproval(writes, 'chat.send'));
}

/** A service's error stays with the owner, since the agent could repeat it in the channel. */
async function fateOf(context: Context, { id }: Batch): Promise<string> {
  await deliver(context, id);
  const state = context.ledger.batches.get(id)?.state;
  if (state === 'closed') return 'Done.';
  return state === 'held'
    ? 'It waits for the owner’s approval. Do not repeat it.'
    : 'It has not arrived yet, and Loop X will see to it. Do not repeat it.';
}
