import { instant } from '../../../core/basics.ts';
import { toProblem } from '../../../core/problem.ts';
import { settle, testEngine, TOKEN } from '../../testing/engine.ts';

export const OWNER = { id: 'U1', name: 'owner', kind: 'person' };
export const TEAMMATE = { id: 'U2', name: 'teammate', kind: 'person' };
export const CHANNEL = { id: 'C1', name: 'dev', workspace: 'T1' };

export function slackSecret(seed: string) {
  return ['xoxb', 'xapp'].map((kind) => `${kind}-1-${seed.repeat(24)}`).join('\n');
}

/** Reads the thread and answers it. */
export async function answers(host, more = {}) {
  await host('chat.read', {});
  return host('chat.send', { text: 'An answer.', remindAfterMinutes: 0, ...more });
}

/**
 * The real engine with a bot `helper` that is paired and admitted to #dev. Its workers are stand-ins:
 * `team.agent` plays each turn, and `team.history` is what a catch-up finds.
 */
export async function teamWithBot({ settings = {}, paired = true, ...loop } = {}) {
  const app = await testEngine();
  let serial = 0;
  const team = {
    app,
    identity: { id: 'B1', name: 'helper', workspaces: ['T1'] },
    history: [],
    turns: [],
    agent: (host, _turn, _worker): unknown => answers(host),
    listener: () => app.jobs('chat.listen').findLast((worker) => worker.isAlive()),
    message: (sender, text, more = {}) => ({
      id: `m${++serial}`,
      workspace: 'T1',
      channel: 'C1',
      thread: 't1',
      isDirect: false,
      sender,
      text,
      mentionsBot: true,
      at: instant(app.clock.now()),
      ...more,
    }),
    async hear(event) {
      await team.listener().host('chat.event', { bot: 'helper', event });
      await settle();
    },
    async say(sender, text, more = {}) {
      const message = team.message(sender, text, more);
      await team.hear({ type: 'message', message });
      return message;
    },
    dm(sender, text, more = {}) {
      const channel = sender.id.replace('U', 'D');
      return team.say(sender, text, {
        channel,
        thread: channel,
        isDirect: true,
        mentionsBot: false,
        ...more,
      });
    },
    /** What reached the service. */
    said: (channel = 'C1', kind = 'chat.send') =>
      app.world.written
        .map(({ effect }) => effect)
        .filter((one) => one.kind === kind && one.channel === channel),
    view: async () => (await app.api('bot.list', {}))[0],
    cards: () => app.api('review.list', {}),
    async configure(changes) {
      await app.api('loop.update', { ...entry, settings: { ...entry.settings, ...changes } });
      await settle();
    },
  };

  Object.assign(app.world.jobs, {
    'chat.channels': () => [CHANNEL],
    async 'chat.listen'({ bots }, { host, untilStopped }) {
      const stopped = untilStopped();
      for (const { bot } of bots) {
        await host('chat.identified', { bot, identity: team.identity });
        for (const { channel, after } of await host('chat.connected', { bot, channels: [CHANNEL] })) {
          for (const message of team.history.filter((one) => one.channel === channel && one.at > after))
            await host('chat.event', { bot, event: { type: 'message', message } });
        }
        await host('chat.caughtUp', { bot });
      }
      return stopped;
    },
    async 'bot.answer'(job, worker) {
      const { host } = worker;
      const stopped = worker.untilStopped();
      for (;;) {
        const turn = await Promise.race([host('chat.next', {}), stopped]);
        if (!turn) return { problems: [], deferred: 0 };
        const verdict = await host('item.begin', turn.item);
        if (verdict === 'stop') return { problems: [], deferred: 1 };
        if (verdict === 'settled') continue;
        team.turns.push({ ...turn, job, worker });
        const report = await Promise.race([team.agent(host, turn, worker), stopped]).then(
          () => ({ outcome: 'answered', summary: 'Said it.' }),
          (error) => ({ outcome: 'failed', summary: error.message, problem: toProblem(error) }),
        );
        await host('item.finish', { item: turn.item, report });
      }
    },
  });

  await app.api('account.add', { id: 'slack', type: 'slack-bot', settings: {}, secret: slackSecret('a') });
  await app.api('account.add', {
    id: 'code',
    type: 'gitlab',
    settings: { url: 'https://code.example' },
    secret: TOKEN,
  });
  await app.api('account.add', {
    id: 'diary',
    type: 'ics',
    settings: {},
    secret: 'https://calendar.example/own.ics',
  });
  const entry = {
    id: 'helper',
    kind: 'bot',
    schedule: '',
    use: ['slack', 'code', 'diary'],
    settings: { teammates: true, idleMinutes: 0.01, repositories: [{ project: 'group/app' }], ...settings },
    ...loop,
  };
  await app.api('loop.add', entry);
  await settle();
  if (paired) {
    await team.dm(OWNER, (await app.api('bot.pair', { id: 'helper' })).code);
    await app.api('bot.admit', { id: 'helper', channel: '#dev' });
    await app.pass(1000);
    app.world.written.length = 0;
    app.notices.length = 0;
  }
  return team;
}
