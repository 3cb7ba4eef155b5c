import { api, loopx, startApp, waitFor } from '../harness/index.ts';
import { useScriptedAgent } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { startSlackBot } from '../stand-ins/chat/index.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { sends } from './script.ts';

test('C12: two bots that hear everything in one channel answer once each, and never each other', async ({
  scratch,
}) => {
  const slack = await startSlackBot();
  const bots = { one: slack.bot, two: slack.addBot('second') };
  const calling = Object.values(bots).map(({ id, name }) => `<@${id}> @${name}`);
  const reply = sends(`${calling.join(' ')} what do you think?`);
  // A send is refused when the other bot has spoken since the read, so it reads again until one goes through.
  const model = await startScriptedModel(({ turn, results }) => {
    if (results.includes('Done.')) return { prose: 'Said.' };
    return turn % 2 === 0 ? { call: 'read_thread' } : reply;
  });
  scratch.defer(() => Promise.all([slack.stop(), model.close()]));
  const [owner, dev] = [slack.addPerson('owner'), slack.addChannel('dev')];

  await startApp(scratch);
  const call = api(scratch);
  await useScriptedAgent((args, options) => loopx(scratch, args, options), model, 'claude');
  for (const [id, { secret }] of Object.entries(bots)) {
    await call('account.add', { id, type: slack.type, settings: slack.settings, secret });
    await call('loop.add', { id, kind: 'bot', use: [id], settings: { teammates: true, idleMinutes: 0 } });
  }
  const allAre = (wanted) =>
    waitFor(wanted, async () => (await call('bot.list', {})).every(({ state }) => state === wanted));
  await allAre('unpaired');
  for (const [id, whom] of Object.entries(bots)) {
    slack.dm(owner, (await call('bot.pair', { id })).code, { whom });
    await call('bot.admit', { id, channel: 'dev', level: 'all' });
  }
  await allAre('listening');

  const question = slack.say(owner, dev, 'Who knows about the build?');
  slack.redeliver(question);
  slack.redeliver(question);
  const { channel, thread } = question;
  const answers = () => slack.posts.filter((post) => post.channel === channel);
  await waitFor('both answers', () => answers().length === 2);
  // Loop X makes a bot's own mentions inert, so these are posted for them.
  slack.mention(bots.one, dev, 'And you?', { thread, whom: bots.two });
  slack.mention(bots.two, dev, 'And you?', { thread, whom: bots.one });

  for (const id of Object.keys(bots)) {
    const ofOtherBot = async () =>
      (await call('bot.thread', { id, channel, thread })).filter(({ sender }) => sender.kind === 'bot');
    await expect.poll(ofOtherBot).toMatchObject(Array(2).fill({ verdict: 'A bot never wakes another.' }));
    await expect
      .poll(() => call('run.list', { loop: id }))
      .toMatchObject([{ status: 'done', outcomes: { answered: 1 } }]);
  }
  expect(
    answers()
      .map(({ from }) => from.name)
      .toSorted(),
  ).toEqual(['loopx', 'second']);
  expect(answers().flatMap(({ pings }) => pings)).toEqual([]);
});
