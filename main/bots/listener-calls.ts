import { nextTryAt } from '../../core/admission.ts';
import { DAY, HOUR, instant, MINUTE } from '../../core/basics.ts';
import type { ChatIdentity } from '../../core/capabilities/chat.ts';
import { fail, isTransient, Problem } from '../../core/problem.ts';
import type { Gap, Listening } from '../../core/protocol/chat.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { reject } from '../effects/review.ts';
import { scrub } from '../vault/scrub.ts';
import { botNamed, changeSeat, type Bot } from './bot.ts';
import { onInvitation } from './channels.ts';
import { keptSince, storeMessage } from './hear.ts';
import type { Link } from './listener.ts';

const LONGEST_CATCH_UP = 7 * DAY;
/** Events can come out of order. */
const OVERLAP = 5 * MINUTE;
/** Each costs a request at every reconnection. */
const MOST_OWN_THREADS = 20;

/** What the listener may tell main. It can store what it hears, and nothing else. */
export function listenerCalls(
  context: Context,
  served: readonly Listening[],
  stopped: AbortSignal,
): Partial<Handlers<HostCalls>> {
  const { live, clock, changes, ledger, vault } = context;
  const { links } = live.chat;

  function botOf(id: string): Bot {
    const bot = botNamed(context, id);
    const isServed = served.some((one) => one.bot === id && one.account === bot.account);
    return isServed ? bot : fail('refused', 'This listener does not serve that bot.');
  }

  function relink(id: string, change: Partial<Link>): Link {
    const link: Link = { state: 'connecting', tries: 0, ...links.get(id), ...change };
    links.set(id, link);
    changes.announce('status');
    return link;
  }

  return {
    'chat.identified': ({ bot: id, identity }) =>
      ledger.transaction(() => bind(context, botOf(id), identity)),
    'chat.connected'({ bot: id, channels }) {
      const renamed = botOf(id).seat.channels.map((channel) => ({
        ...channel,
        name: channels.find((one) => one.id === channel.id)?.name ?? channel.name,
      }));
      changeSeat(context, id, { channels: renamed });
      relink(id, { state: 'catching-up', problem: undefined, channels });
      return gapsOf(context, botOf(id));
    },
    'chat.caughtUp'({ bot: id }) {
      if (links.get(botOf(id).id)?.state !== 'catching-up') return;
      const [newest] = ledger.chatMessages.lastOfThreads(id, 1);
      if (newest) changeSeat(context, id, { heardThrough: newest.at });
      relink(id, { state: 'connected', tries: 0, problem: undefined });
      setAlerts(context, `chat/${id}`, []);
      context.wake();
    },
    'chat.reconnecting': ({ bot: id }) => void relink(botOf(id).id, { state: 'connecting' }),
    'chat.event'({ bot: id, event }) {
      const bot = botOf(id);
      const isLive = links.get(id)?.state === 'connected';
      ledger.transaction(() => {
        if (event.type === 'message') {
          storeMessage(context, bot, event.message, isLive);
          if (isLive) changeSeat(context, id, { heardThrough: event.message.at });
        } else {
          onInvitation(context, bot, { ...event, id: event.channel, name: event.channelName }, event.by);
        }
      });
    },
    async 'chat.lost'({ bot: id, problem: raw }) {
      const problem = { ...scrub(Problem, raw, vault.known()), account: botOf(id).account };
      const { tries } = relink(id, { problem, tries: (links.get(id)?.tries ?? 0) + 1 });
      if (!isTransient(problem) || tries > 2) setAlerts(context, `chat/${id}`, [problem], id);
      // The cure for a lasting problem may be at the service, where nothing tells Loop X of it.
      const wait = isTransient(problem) ? nextTryAt(problem, tries, clock.now()) - clock.now() : HOUR;
      const { promise, resolve } = Promise.withResolvers<void>();
      const end = (): void => resolve();
      const cancel = clock.after(wait, end);
      stopped.addEventListener('abort', end);
      await promise;
      stopped.removeEventListener('abort', end);
      cancel();
    },
  };
}

/** An owner and channels mean something in one chat only. A token for another bot starts from nothing. */
function bind(context: Context, bot: Bot, identity: ChatIdentity): void {
  const { ledger } = context;
  const { id, seat } = bot;
  if (seat.identity && seat.identity.id !== identity.id) {
    ledger.seats.remove(id);
    for (const card of ledger.cards.ofLoop(id)) reject(context, card.id);
  }
  changeSeat(context, id, { identity });
}

function gapsOf(context: Context, { id, seat }: Bot): Gap[] {
  const earliest = Math.max(
    Date.parse(seat.heardThrough) - OVERLAP,
    Date.parse(keptSince(context)),
    context.clock.now() - LONGEST_CATCH_UP,
  );
  if (!seat.owner) return [];
  const heard = seat.channels.filter(({ level }) => level !== 'nothing');
  const own = context.ledger.chatMessages.lastWakers(id, MOST_OWN_THREADS);
  const gapIn = (channel: string, openedAt: string): Gap => ({
    channel,
    after: instant(Math.max(earliest, Date.parse(openedAt))),
    threads: own
      .filter((one) => one.channel === channel && one.thread !== channel)
      .map(({ thread }) => thread),
  });
  return [
    gapIn(seat.owner.channel, seat.owner.pairedAt),
    ...heard.map((one) => gapIn(one.id, one.admittedAt)),
  ];
}
