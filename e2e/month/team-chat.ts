import { instant, SECOND } from '../../core/basics.ts';
import { ProblemError } from '../../core/problem.ts';
import { CHANNEL, OWNER } from '../../main/bots/testing/team.ts';

/** A stand-in for a team's chat. What is said while nobody listens is only in its history. */
export function standInChat(laptop) {
  const said = [];
  let line;
  return {
    /** The owner speaks to the bot, in a thread of that name unless it is a direct message. */
    say(text, isDirect = false) {
      const place = isDirect ? { channel: 'D1', thread: 'D1' } : { channel: CHANNEL.id, thread: text };
      const message = {
        id: text,
        workspace: 'T1',
        ...place,
        isDirect,
        sender: OWNER,
        text,
        mentionsBot: true,
      };
      said.push({ ...message, at: instant(laptop.now()) });
      if (laptop.state === 'awake') void line?.listener.event({ type: 'message', message: said.at(-1) });
    },
    hangUp: () => line?.end(new ProblemError({ kind: 'unreachable', message: 'The connection broke.' })),
    reads: (job) => ({
      identity: async () => ({ id: 'B1', name: 'helper', workspaces: ['T1'] }),
      channels: async () => [CHANNEL],
      thread: async ({ thread }) => said.filter((one) => one.thread === thread),
      since: async (channel, after) => said.filter((one) => one.channel === channel && one.at > after),
      async listen(listener) {
        await laptop.workers.spend(job, 'connecting', SECOND);
        listener.state('connected');
        await laptop.workers.hold(job, 'listening', (end) => {
          line = { listener, end };
          return () => (line = undefined);
        });
      },
    }),
  };
}
