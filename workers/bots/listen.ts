import { once } from 'node:events';
import type { Chat, ChatEvent, ChatMessage } from '../../core/capabilities/chat.ts';
import { toProblem } from '../../core/problem.ts';
import type { Gap, Listening } from '../../core/protocol/chat.ts';
import type { Job } from '../runtime/job.ts';

/** Passes on what each bot hears until the job stops. It decides nothing, and one bot's trouble is its own. */
export async function listen(job: Job, bots: readonly Listening[]): Promise<void> {
  const stopped = job.signal.aborted ? Promise.resolve() : once(job.signal, 'abort');
  await Promise.race([Promise.all(bots.map((bot) => keepListening(job, bot))), stopped]);
  job.signal.throwIfAborted();
}

async function keepListening(job: Job, { bot, account }: Listening): Promise<void> {
  while (!job.signal.aborted) {
    try {
      await stayConnected(job, bot, await job.capability(account, 'chat'));
      return;
    } catch (error) {
      if (!job.signal.aborted) await job.host('chat.lost', { bot, problem: toProblem(error) });
    }
  }
}

async function stayConnected(job: Job, bot: string, chat: Chat): Promise<void> {
  const { host } = job;
  // Main knows whose events these are before the first of them comes.
  const identity = await chat.identity();
  await host('chat.identified', { bot, identity });
  const event = (heard: ChatEvent): Promise<void> => host('chat.event', { bot, event: heard });
  let connection = 0;

  async function catchUp(own: number): Promise<void> {
    while (own === connection && !job.signal.aborted) {
      try {
        for (const gap of await host('chat.connected', { bot, channels: await chat.channels() }))
          for (const message of await missedIn(chat, gap)) await event({ type: 'message', message });
        if (own === connection) await host('chat.caughtUp', { bot });
        return;
      } catch (error) {
        await host('chat.lost', { bot, problem: toProblem(error) });
      }
    }
  }

  try {
    await chat.listen({
      event,
      state(state) {
        connection++;
        const told = host('chat.reconnecting', { bot });
        // Main refuses only while it is ending this job.
        (state === 'connected' ? told.then(catchUp.bind(null, connection)) : told).catch(() => undefined);
      },
    });
  } finally {
    connection++;
  }
}

/** A channel's history may not lead to a thread that began long ago, so the bot's own are asked for by name. */
async function missedIn(chat: Chat, { channel, after, threads }: Gap): Promise<ChatMessage[]> {
  const missed: ChatMessage[] = await chat.since(channel, after).catch(unlessShutOut);
  for (const thread of threads) {
    if (missed.some((message) => message.thread === thread)) continue;
    const messages = await chat.thread({ channel, thread }).catch(unlessShutOut);
    missed.push(...messages.filter(({ at }) => at > after));
  }
  return missed;
}

/** A channel that the bot has been taken out of must not keep it from catching up on the rest. */
function unlessShutOut(error: unknown): [] {
  if (['not-found', 'forbidden'].includes(toProblem(error).kind)) return [];
  throw error;
}
