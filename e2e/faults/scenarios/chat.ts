import { sends } from '../../bots/script.ts';
import { waitFor } from '../../harness/index.ts';
import { startSlackBot } from '../../stand-ins/chat/index.ts';
import type { Move } from '../../stand-ins/model/index.ts';
import type { Scenario } from './scenario.ts';

const [NOTE, REPLY] = ['Looking', 'Hello'];
const posting = (word: string) => new RegExp(`^POST \\S+chat\\.postMessage .*${word}`);

export const chat: Scenario = {
  name: 'chat',
  agent: 'staying',
  outcome: 'answered',
  writes: [
    {
      name: 'chat.mark:reaction',
      kind: 'chat.mark',
      request: /^POST \S+reactions\.add /,
      isIdempotent: true,
    },
    { name: 'chat.mark', kind: 'chat.mark', request: posting(NOTE) },
    { name: 'chat.send', kind: 'chat.send', request: posting(REPLY) },
  ],
  async open({ call, use }) {
    const slack = await use(startSlackBot());
    const [owner, channel] = [slack.addPerson('owner'), slack.addChannel('dev')];
    const { type, settings, secret } = slack;
    await call('account.add', { id: 'slack', type, settings, secret });
    const id = 'helper';
    await call('loop.add', {
      id,
      kind: 'bot',
      use: ['slack'],
      writes: 'act',
      settings: { idleMinutes: 0, sendsReview: false },
    });
    const listening = () => waitFor('the listener', () => slack.listeners() === 1);
    await listening();
    slack.dm(owner, (await call('bot.pair', { id })).code);
    await waitFor('the pairing', () => slack.posts.length > 0);
    await call('bot.admit', { id, channel: channel.id });

    let moves: Move[] = [];
    return {
      script: ({ turn }) => moves[turn] ?? { prose: 'Done.' },
      async next() {
        await listening();
        let question: ReturnType<typeof slack.mention> | undefined;
        const posts = (word: string) =>
          slack.posts.filter(({ thread, text }) => thread === question?.thread && text.includes(word));
        return {
          async start() {
            question = slack.mention(owner, channel, 'Are you there?');
            const mark = { call: 'mark', input: { message: question.id, state: 'working', note: NOTE } };
            moves = [{ call: 'read_thread' }, mark, sends(REPLY)];
          },
          shown: () => [question?.reactions.length ?? 0, posts(NOTE).length, posts(REPLY).length],
        };
      },
    };
  },
};
