import { nextTryAt, REAL_WAKE } from '../../core/admission.ts';
import { MINUTE } from '../../core/basics.ts';
import type { ChatChannel } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import { toProblem, type Problem } from '../../core/problem.ts';
import { accountsNamed, secretOf } from '../accounts/registry.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import { accountProblem } from '../loops/validate.ts';
import { isPaused } from '../scheduler/pause.ts';
import { runJob } from '../supervisor/job.ts';
import type { Bot } from './bot.ts';
import { listenerCalls } from './listener-calls.ts';

/** A listener that lasted this long was sound, so its death starts the back-off afresh. */
const SOUND_AFTER = 10 * MINUTE;

/** One bot's connection. */
export interface Link {
  readonly state: 'connecting' | 'catching-up' | 'connected';
  readonly problem?: Problem;
  /** Failures since it last caught up. */
  readonly tries: number;
  readonly channels?: readonly ChatChannel[];
}

export interface LiveChat {
  readonly links: Map<string, Link>;
  listener?: { readonly serves: string; readonly stop: AbortController };
  deaths?: { readonly count: number; readonly retryAt: number; readonly problem: Problem };
}

/** Why a bot cannot listen as it stands. Two on one account would each get half of the events. */
export function whyDeaf(context: Context, bot: Bot, bots: readonly Bot[]): Problem | undefined {
  const first = bots.find(({ account }) => account === bot.account);
  const problem = accountProblem(context.ledger, bot.loop);
  if (problem || !first || first.id === bot.id) return problem;
  return {
    kind: 'conflict',
    message: t('The bot {{bot}} uses the account {{account}} already.', {
      bot: first.id,
      account: bot.account,
    }),
    fix: t('Give each bot an app and an account of its own.'),
  };
}

/** Keeps one listener running for exactly the bots that are on, and none when none is. Returns when to look again. */
export function superviseListener(context: Context, bots: readonly Bot[]): number {
  const { live, clock, ledger } = context;
  const { chat, power } = live;
  for (const bot of bots) {
    const problem = whyDeaf(context, bot, bots);
    setAlerts(context, `bot/${bot.id}`, problem ? [problem] : [], bot.id);
  }
  // Each short wake of a closed Mac would cost a connection, and services ration those.
  const awakeAt = power.asleep ? Infinity : (power.wokeAt ?? -Infinity) + REAL_WAKE;
  const on = bots.filter(
    (bot) => clock.now() >= awakeAt && !isPaused(context, bot.id) && !whyDeaf(context, bot, bots),
  );
  // A new secret or address makes a new listener.
  const serves = keyOf(
    ...on.map(({ id, account }) =>
      JSON.stringify([id, accountsNamed(ledger, [account]), ledger.secrets.get(secretOf(account))]),
    ),
  );

  if (chat.listener) {
    if (chat.listener.serves !== serves) chat.listener.stop.abort();
  } else if (on.length > 0 && !live.quitting) {
    if (chat.deaths && chat.deaths.retryAt > clock.now()) return chat.deaths.retryAt;
    void listen(context, on, serves);
  }
  return bots.length > 0 && awakeAt > clock.now() ? awakeAt : Infinity;
}

export function reconnect({ live, wake }: Context): void {
  live.chat.deaths = undefined;
  live.chat.listener?.stop.abort();
  wake();
}

async function listen(context: Context, bots: readonly Bot[], serves: string): Promise<void> {
  const { live, clock, ledger, changes } = context;
  const { chat } = live;
  const stop = new AbortController();
  const startedAt = clock.now();
  chat.listener = { serves, stop };
  for (const { id } of bots) chat.links.set(id, { state: 'connecting', tries: 0 });
  changes.announce('status');
  const listening = bots.map(({ id, account }) => ({ bot: id, account }));
  const accounts = bots.map(({ account }) => account);
  const problem = await runJob(context, {
    name: 'chat.listen',
    input: { bots: listening },
    grant: { accounts: accountsNamed(ledger, accounts), effects: [] },
    calls: listenerCalls(context, listening, stop.signal),
    signal: stop.signal,
  }).then(() => toProblem(new Error(t('The chat listener ended unexpectedly.'))), toProblem);

  const wasStopped = stop.signal.aborted;
  stop.abort();
  chat.listener = undefined;
  chat.links.clear();
  if (live.quitting) return;
  const count = (clock.now() - startedAt < SOUND_AFTER ? (chat.deaths?.count ?? 0) : 0) + 1;
  chat.deaths = wasStopped ? undefined : { count, problem, retryAt: nextTryAt(problem, count, clock.now()) };
  if (!wasStopped && count > 2) for (const { id } of bots) setAlerts(context, `chat/${id}`, [problem], id);
  changes.announce('status');
  context.wake();
}
