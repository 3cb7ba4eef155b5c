import { instant } from '../../core/basics.ts';
import { isLate, whyOverBudget } from '../../core/bots/wake.ts';
import { t } from '../../core/i18n/index.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import type { Wake } from '../ledger/chat-wakes.ts';
import type { Run } from '../ledger/runs.ts';
import { concludeRun, type Ending } from '../runs/conclude.ts';
import { createRun } from '../runs/record.ts';
import { isPaused } from '../scheduler/pause.ts';
import { spentBy, type Bot } from './bot.ts';
import { tellOfUnanswered } from './cards.ts';
import { dueWakes, isSamePlace, mayServe, settleWake } from './wakes.ts';

/** Gives each thread that has something to answer a run of its own. Returns when the next reminder is. */
export function claimChatWakes(context: Context, bot: Bot): number {
  const { ledger, clock, live } = context;
  if (isPaused(context, bot.id)) return Infinity;
  const reminders = ledger.chatWakes.inState(bot.id, 'later');
  const hasCome = ({ at }: Wake): boolean => Date.parse(at) <= clock.now();
  if (hasHeardAll(context, bot))
    for (const reminder of reminders.filter(hasCome)) remind(context, bot, reminder);

  const open = ledger.runs.open(bot.id).map((run) => ({
    ...run,
    isLive: live.runs.has(run.id),
    place: ledger.chatWakes.ofRun(bot.id, run.id),
  }));
  const runIn = (wake: Wake) => open.find(({ place }) => place && isSamePlace(place, wake));
  for (const wake of ledger.chatWakes.inState(bot.id, 'due'))
    if (!runIn(wake)?.isLive) dropIfHopeless(context, bot, wake);

  const due = dueWakes(context, bot);
  const firsts = due.filter((wake) => due.find((other) => isSamePlace(other, wake)) === wake);
  for (const wake of firsts) if (!runIn(wake)) giveRun(context, bot, wake);
  for (const run of open)
    if (!run.isLive && firsts.every((wake) => runIn(wake) !== run))
      concludeRun(context, run.id, needless(run));
  return Math.min(...reminders.filter((wake) => !hasCome(wake)).map(({ at }) => Date.parse(at)));
}

/** Until then, the reply that cancels a reminder may be among what was missed. */
function hasHeardAll({ live, ledger }: Context, { id }: Bot): boolean {
  return live.chat.links.get(id)?.state === 'connected' && ledger.chatMessages.unjudged(1).length === 0;
}

/** One that was cut off while it idled has done its work. One that was waiting out a problem has not. */
function needless({ startedAt, problem }: Run): Ending {
  if (startedAt && !problem) return { how: 'finished' };
  return { how: startedAt ? 'stopped' : 'skipped', reason: t('No message waits for an answer.') };
}

function giveRun(context: Context, { loop }: Bot, wake: Wake): void {
  const reason = wake.reminders > 0 ? t('A reminder has come due.') : t('It was spoken to.');
  context.ledger.transaction(() => {
    const { id } = createRun(context, loop, { trigger: 'chat', reason });
    context.ledger.chatWakes.put({ ...wake, run: id });
  });
}

function remind(context: Context, bot: Bot, reminder: Wake): void {
  const { person } = reminder;
  const isOwners = person.id === bot.seat.owner?.id;
  if (!isOwners && whyOverBudget(spentBy(context, bot.id, person.id), bot.settings))
    context.ledger.chatWakes.remove(reminder.id);
  else context.ledger.chatWakes.put({ ...reminder, state: 'due', at: instant(context.clock.now()) });
  context.changes.announce('status');
}

/** A wake has one run. If that fails, or cannot start while an answer is still of use, the owner is told. */
function dropIfHopeless(context: Context, bot: Bot, wake: Wake): void {
  const { ledger, clock } = context;
  const run = wake.run === undefined ? undefined : ledger.runs.get(wake.run);
  if (!mayServe(bot, wake)) settleWake(context, bot, wake);
  else if (run && hasEnded(run.status) && run.status !== 'done') {
    settleWake(context, bot, wake, run.reason);
    if (run.status === 'failed') tellOfUnanswered(context, bot, run.reason);
  } else if (wake.reminders === 0 && isLate(wake.at, clock.now(), bot.settings)) {
    const why = t('Loop X could not get to it in time.');
    if (settleWake(context, bot, wake, why)) tellOfUnanswered(context, bot, why);
  }
}
