import { expect, test } from 'vitest';
import { HOUR, instant } from '../../core/basics.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { engineWithLoop } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';

async function recapSince(app, since, loop = 'morning') {
  let recap;
  app.world.issues = [];
  app.world.discover = async ({ host }) => void (recap = await host('recap', { since }).catch(toProblem));
  await app.run(loop);
  return recap;
}

async function withMorningBrief() {
  const app = await engineWithLoop({ writes: 'ask' });
  await app.api('loop.add', { id: 'morning', kind: 'daily-digest' });
  return app;
}

function mail(category, urgency) {
  const from = { name: '', address: 'teammate@example.com' };
  const detail = { kind: 'inbox', account: 'mail', message: '1', receivedAt: '', decidedBy: 'model' };
  const briefing = { title: 'Mail', summary: '', sections: [], urgency };
  return { outcome: 'labelled', summary: '', detail: { ...detail, from, category }, briefing };
}

test('a recap counts what was done since a time, and lists the urgent mail', async () => {
  const app = await withMorningBrief();
  app.world.issues = [issue(1)];
  await app.run();
  await app.pass(HOUR / 2);
  const since = instant(app.clock.now());
  const reports = [answer(), mail('Urgent', 'urgent'), mail('Other', 'routine')];
  app.world.issues = [issue(2), issue(3), issue(4)];
  app.world.work = () => reports.shift();
  await app.run();

  expect(await recapSince(app, since)).toEqual({
    loops: [{ title: 'Assigned issues', outcomes: { answered: 1, labelled: 2 } }],
    urgentMail: [{ text: 'Issue 3', detail: 'teammate@example.com', url: issue(3).url }],
    awaitingReview: 2,
  });
});

test('a loop that cannot look is in the recap, however long ago it began', async () => {
  const app = await withMorningBrief();
  app.world.discover = () => fail('signed-out', 'The token was refused.');
  await app.run();
  await app.pass(HOUR / 2);
  const { loops } = await recapSince(app, instant(app.clock.now()));
  expect(loops).toMatchObject([{ trouble: 'Could not look. The token was refused.' }]);
});

test('no other kind of loop can ask what the others did', async () => {
  const app = await withMorningBrief();
  expect(await recapSince(app, instant(0), 'issues')).toMatchObject({ kind: 'refused' });
});
