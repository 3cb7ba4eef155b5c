import { expect, test } from 'vitest';
import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { OWNER, TEAMMATE, teamWithBot } from '../bots/testing/team.ts';
import { scriptedGoal } from '../goals/testing/scripted.ts';
import { openLedger } from '../ledger/index.ts';
import { engineWithLoop, settle } from '../testing/engine.ts';
import { fix, issue } from '../testing/worker.ts';
import { kept } from './testing/kept.ts';

const keptLoop = async (more = {}) => kept(await engineWithLoop({ schedule: '0 0 29 2 *', ...more }));
const cards = (app) => app.api('review.list', {});

async function restore(app, backup) {
  await app.api('backup.restore', { id: backup.id });
  await app.pass(2 * MINUTE);
}

test('after a restore nothing runs until the owner resumes, and work done since the backup is not written twice', async () => {
  const app = await keptLoop({ schedule: '0 10 * * *' });
  const backup = await app.api('backup.now', {});
  app.world.issues = [issue(1)];
  await app.run();
  await restore(app, backup);
  app.world.issues.push(issue(2));
  await app.passTo('2027-01-04T10:05:00Z');
  expect(app.world.worked).toEqual(['app#1']);
  expect(await app.alerts()).toEqual([expect.stringContaining('everything is paused')]);

  await app.api('resume', {});
  await app.run();
  expect(app.world.worked).toEqual(['app#1', 'app#1', 'app#2']);
  expect(app.world.writtenKinds()).toHaveLength(2);
  expect(await app.alerts()).toEqual([]);

  // A webhook cannot be asked, so the digest of the run that caught up is the owner's to send.
  const [card] = await cards(app);
  expect(card.reason).toContain('A backup was restored');
  expect(app.world.digests()).toHaveLength(1);
  expect((await app.api('review.approve', card)).status).toBe('done');
  expect(app.world.digests()).toHaveLength(2);
});

test('messages go out again once a loop has been through all its work, and look-ups end after 90 days', async () => {
  const app = await keptLoop();
  await restore(app, await app.api('backup.now', {}));
  await app.api('resume', {});
  async function runAfter(time, number) {
    app.clock.jumpTo(instant(app.clock.now() + time));
    const before = [app.world.lookUps, app.world.digests().length];
    app.world.issues = [issue(number)];
    await app.run();
    return { lookUps: app.world.lookUps - before[0], digests: app.world.digests().length - before[1] };
  }
  const { run } = app.world.jobs;
  app.world.jobs.run = async (...args) => ({ ...(await run(...args)), deferred: 1 });
  expect(await runAfter(MINUTE, 1)).toEqual({ lookUps: 2, digests: 0 });
  app.world.jobs.run = run;
  expect(await runAfter(MINUTE, 2)).toEqual({ lookUps: 2, digests: 0 });
  expect(await runAfter(MINUTE, 3)).toEqual({ lookUps: 1, digests: 1 });
  expect(await runAfter(91 * DAY, 4)).toEqual({ lookUps: 0, digests: 1 });
});

test('a card that was approved since the backup is looked up, and a rejected rehearsal is not sent', async () => {
  const app = await keptLoop({ notify: [] });
  app.world.issues = [issue(1), issue(2)];
  app.world.work = () => fix();
  await app.run('issues', { rehearse: true });
  const backup = await app.api('backup.now', {});
  const [approved, rejected] = await cards(app);
  await app.api('review.approve', approved);
  await app.api('review.reject', rejected);

  await restore(app, backup);
  await app.api('resume', {});
  await app.run();
  expect((await app.api('review.approve', approved)).status).toBe('done');
  expect(app.world.writtenKinds()).toEqual(['branch.push', 'change.open']);
  expect((await cards(app)).map(({ id }) => id)).toEqual([rejected.id]);
});

test('finding half of an item’s writes does not waive the look at the item', async () => {
  const app = await keptLoop({ notify: [] });
  const backup = await app.api('backup.now', {});
  app.world.issues = [issue(1)];
  app.world.work = () => fix();
  await app.run();
  app.world.written.pop();
  await restore(app, backup);
  app.world.stale = 'It was closed.';
  await app.run();
  expect(app.world.writtenKinds()).toEqual(['branch.push']);
});

test('in the first minute, finding nothing proves nothing', async () => {
  const app = await keptLoop({ notify: [] });
  await app.api('backup.now', {});
  await app.api('backup.restore', {});
  await app.api('resume', {});
  app.world.issues = [issue(1)];
  await app.run();
  expect(app.world.written).toEqual([]);
  await app.pass(2 * MINUTE);
  expect(app.world.writtenKinds()).toHaveLength(1);
});

test('a bot starts paused, and neither answers nor obeys again what came before the restore', async () => {
  const team = await teamWithBot();
  const app = await kept(team.app);
  const backup = await app.api('backup.now', {});
  team.history = [await team.say(TEAMMATE, 'Why?'), await team.dm(OWNER, 'review')];
  await app.pass(MINUTE);
  const sent = app.world.written.length;
  expect(team.said()).toHaveLength(1);

  await restore(app, backup);
  expect(team.listener()).toBeUndefined();
  await app.api('resume', {});
  await settle();
  expect([team.turns.length, app.world.written.length]).toEqual([1, sent]);
  expect((await team.cards())[0].reason).toContain('may have been answered');
  await team.say(TEAMMATE, 'And now?');
  await app.pass(MINUTE);
  expect(team.said()).toHaveLength(2);
});

test('a goal waits to be resumed by itself, and a grant that was revoked since does not come back', async () => {
  const { app, script, call } = await scriptedGoal({ native: true });
  const scope = { kind: 'host', host: 'packages.example' };
  await call('raiseGate', { question: 'May I?', scope });
  await call('answer', { gate: 'g1', choice: 'always' });
  await kept(app);
  const backup = await app.api('backup.now', {});
  const before = await call('show');
  expect(before.gates[0].state).toBe('answered');
  await call('revoke', { gate: 'g1' });

  await restore(app, backup);
  const steps = script.steps.length;
  await app.api('resume', {});
  app.clock.jumpTo(instant(app.clock.now() + 600 * MINUTE));
  await app.pass(0);
  expect(await call('show')).toMatchObject({ status: 'paused', gates: [{ state: 'revoked' }] });
  expect(script.steps).toHaveLength(steps);
});

test('a refresh token that was rotated since is kept, and an account’s secret goes back with its address', async () => {
  const app = await keptLoop();
  const put = (name, text) =>
    app
      .db()
      .prepare('INSERT OR REPLACE INTO secrets (doc) VALUES (?)')
      .run(JSON.stringify({ name, cipher: 'keychain', sealed: btoa(text) }));
  const signIn = {
    id: 'a',
    client: { provider: 'microsoft', settings: {} },
    person: { address: 'owner@mail.example', subject: '1' },
    accounts: ['mail'],
  };
  app.db().prepare('INSERT INTO sign_ins (doc) VALUES (?)').run(JSON.stringify(signIn));
  const names = ['sign-in/a', 'account/other'];
  for (const name of names) put(name, 'old');
  const backup = await app.api('backup.now', {});
  for (const name of names) put(name, 'new');
  await restore(app, backup);
  await app.stop();

  const ledger = openLedger(app.path());
  expect(names.map((name) => atob(ledger.secrets.get(name).sealed))).toEqual(['new', 'old']);
  ledger.close();
});
