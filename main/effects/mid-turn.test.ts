import { expect, test } from 'vitest';
import { MINUTE } from '../../core/basics.ts';
import { answers, TEAMMATE, teamWithBot } from '../bots/testing/team.ts';
import { settle } from '../testing/engine.ts';

const forEver = () => new Promise(() => undefined);

async function marksAndAnswers(host, { messages: [message] }) {
  await host('chat.mark', { message, state: 'working', note: 'Looking.' });
  await answers(host);
}

/** Main dies while the turn's first write is on its way, and that write never arrives. */
async function cutOff(agent) {
  const team = await teamWithBot();
  const { write } = team.app.world;
  team.agent = agent;
  team.app.world.write = forEver;
  await team.say(TEAMMATE, 'A question.');
  await team.app.kill();
  team.app.world.write = write;
  return team;
}

async function expectAnsweredOnce(team) {
  await team.app.pass(5 * MINUTE);
  expect(team.said()).toHaveLength(1);
  expect(await team.app.api('run.list', {})).toMatchObject([{ status: 'done', outcomes: { answered: 1 } }]);
  expect(await team.cards()).toEqual([]);
}

test('a bot whose mark is in doubt after a kill still answers', async () => {
  const team = await cutOff(marksAndAnswers);
  await team.app.start();
  await expectAnsweredOnce(team);
  expect(team.said('C1', 'chat.mark')).toHaveLength(1);
});

test('an answer that is in doubt goes out though the resumed turn says nothing', async () => {
  const team = await cutOff((host) => answers(host));
  team.agent = (host) => host('chat.read', {});
  await team.app.start();
  await expectAnsweredOnce(team);
});

test('a resumed turn that repeats an answer just as it goes out does not send it twice', async () => {
  const team = await cutOff((host) => answers(host));
  const [sending, answered] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  team.app.world.write = async (_, store) => {
    store();
    sending.resolve();
    await answered.promise;
  };
  team.agent = (host) => sending.promise.then(() => answers(host));
  await team.app.start();
  await team.app.pass(2 * MINUTE);
  await settle();
  answered.resolve();
  await expectAnsweredOnce(team);
});
