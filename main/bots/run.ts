import { isDeepStrictEqual } from 'node:util';
import { MINUTE } from '../../core/basics.ts';
import { reachIn } from '../../core/bots/seat.ts';
import { BOT_KIND } from '../../core/bots/settings.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ChatTurn, Conversation } from '../../core/protocol/chat.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls, RunResult } from '../../core/protocol/worker.ts';
import type { Item } from '../../core/runs.ts';
import { clippedLine } from '../../core/text/plain.ts';
import { accountsNamed } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { ledgerCalls } from '../ledger-views.ts';
import type { Wake } from '../ledger/chat-wakes.ts';
import { readInstructions } from '../loops/instructions.ts';
import { changeRun, runNamed } from '../runs/record.ts';
import { isPaused } from '../scheduler/pause.ts';
import { runJob, type Job } from '../supervisor/job.ts';
import { askForChange } from './ask.ts';
import { botNamed, findBot, repositoriesOf, type Bot } from './bot.ts';
import { closeTurn, judgeTurn, mark, readThread, send, type BotTurn } from './turn.ts';
import { dueWakes, isSamePlace } from './wakes.ts';

type Calls = Partial<Handlers<HostCalls>>;

/**
 * Narrows an ordinary run to the thread that it was made for. This is the boundary: in a shared place the
 * worker's grant holds no mailbox or calendar, and main serves it no ledger, whatever its agent asks for.
 */
export async function runBot(context: Context, run: string, job: Job<'run'>): Promise<RunResult> {
  const { ledger } = context;
  const bot = botNamed(context, job.input.loop.id);
  const wake = ledger.chatWakes.ofRun(bot.id, run);
  const reach = wake && reachIn(bot.seat, wake.channel);
  if (!wake || !reach) return { problems: [], deferred: 0 };

  const repositories = repositoriesOf(ledger, bot.loop);
  const place = { channel: wake.channel, thread: wake.thread };
  const conversation = { account: bot.account, place, reach, repositories };
  const ordinary = job.calls ?? {};
  const calls: Calls = {
    'agent.setup': ordinary['agent.setup'],
    event: ordinary.event,
    lessons: ordinary.lessons,
    'item.begin': ordinary['item.begin'],
    ...turnCalls(context, run, bot, conversation, job),
  };
  const answer = { ...job, name: 'bot.answer', input: { ...job.input, conversation } } as const;
  if (reach === 'private') {
    const own = { 'mail.excluded': ordinary['mail.excluded'], ...ledgerCalls(context) };
    return runJob(context, { ...answer, calls: { ...calls, ...own } });
  }
  const accounts = [bot.account, ...repositories.map(({ account }) => account)];
  return runJob(context, {
    ...answer,
    // The owner's additions for every loop may say anything about them and their work.
    input: { ...answer.input, instructions: readInstructions(context, bot.id) },
    grant: { accounts: accountsNamed(ledger, accounts), effects: [] },
    calls,
  });
}

function turnCalls(
  context: Context,
  run: string,
  bot: Bot,
  conversation: Conversation,
  job: Job<'run'>,
): Calls {
  let turn: BotTurn | undefined;
  let hasHadTurn = false;
  const current = (): BotTurn => turn ?? fail('refused', 'No turn is under way.');

  return {
    async 'chat.next'() {
      // A turn that was never finished needed no work: it had been, before a crash.
      if (turn) closeTurn(context, turn);
      turn = undefined;
      const wakes = await nextWakes(context, run, bot, conversation, hasHadTurn);
      const [first] = wakes;
      if (!first) return undefined;
      hasHadTurn = true;
      const wake = context.ledger.chatWakes.put({ ...first, run });
      const item = itemOf(context, bot, conversation, wake);
      turn = { run, conversation, wake, item, pulled: new Set(), writes: { 'chat.send': 0, 'chat.mark': 0 } };
      const messages = wakes.filter(({ reminders }) => reminders === 0).map(({ message }) => message);
      return { item, messages, cause: messages.length > 0 ? 'message' : 'reminder' } satisfies ChatTurn;
    },
    'chat.read': () => readThread(context, current()),
    'chat.send': (speech) => send(context, current(), speech),
    'chat.mark': (what) => mark(context, current(), what),
    'chat.request': (wish) => askForChange(context, current(), wish),
    async 'item.finish'({ report: { outcome, summary, problem } }) {
      const ended = current();
      turn = undefined;
      // Nothing else of the worker's report is taken, so a turn can leave no write, note or lesson behind.
      const bare = { outcome, summary, problem, proposals: [], holds: [], memory: {}, lessons: [] };
      const report = judgeTurn(context, ended, {
        ...bare,
        detail: { kind: BOT_KIND, ...conversation.place },
      });
      await job.calls?.['item.finish']?.({ item: ended.item, report });
      if (outcome === 'waiting' || !findBot(context, bot.id)) return;
      closeTurn(context, ended, report);
    },
  };
}

/**
 * The thread's due wakes. After a turn it gives way to a thread that is queued, and the agent idles for a
 * follow-up only while nothing else needs the bot.
 */
async function nextWakes(
  context: Context,
  run: string,
  started: Bot,
  { place, reach }: Conversation,
  mayIdle: boolean,
): Promise<Wake[]> {
  const { clock, changes, live, ledger } = context;
  const timeUp = Promise.withResolvers<'time up'>();
  const cancel = clock.after(mayIdle ? started.settings.idleMinutes * MINUTE : 0, () =>
    timeUp.resolve('time up'),
  );
  try {
    while (!live.quitting && runNamed(context, run).status === 'running') {
      const bot = findBot(context, started.id);
      const isAsItWas = isDeepStrictEqual(bot?.loop, started.loop);
      if (!bot || !isAsItWas || reachIn(bot.seat, place.channel) !== reach) break;
      if (mayIdle && ledger.runs.open(bot.id).some(({ status }) => status === 'queued')) break;
      const due = dueWakes(context, bot);
      const own = due.filter((wake) => isSamePlace(wake, place));
      if (own.length > 0) {
        changeRun(context, run, { reason: t('Running.') });
        return own;
      }
      if (due[0] || !mayIdle || isPaused(context, bot.id) || live.power.asleep) break;
      const idle = t('Waiting a little for a follow-up.');
      if (runNamed(context, run).reason !== idle) changeRun(context, run, { reason: idle });
      if ((await Promise.race([changes.next(), timeUp.promise])) === 'time up') break;
    }
    return [];
  } finally {
    cancel();
  }
}

/** A direct message may be about mail, so none of it reaches a digest or a notification. */
function itemOf({ ledger }: Context, bot: Bot, { reach }: Conversation, wake: Wake): Item {
  const message = ledger.chatMessages.get(bot.id, wake.channel, wake.message);
  const channel = bot.seat.channels.find(({ id }) => id === wake.channel);
  const said = `${wake.person.name}: ${message?.text ?? ''}`;
  return {
    key: wake.id,
    revision: '1',
    reference: channel ? `#${channel.name}` : t('Direct message'),
    title: clippedLine(wake.reminders > 0 ? t('Reminder about {{message}}', { message: said }) : said, 200),
    url: message?.url,
    confidential: reach === 'private',
  };
}
