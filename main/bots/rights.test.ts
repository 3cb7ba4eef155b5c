import { expect, test } from 'vitest';
import { MINUTE, SECOND } from '../../core/basics.ts';
import { scratchFolder, settle, TOKEN } from '../testing/engine.ts';
import { answer, fix, issue } from '../testing/worker.ts';
import { answers, OWNER, TEAMMATE, teamWithBot } from './testing/team.ts';

const WISH = {
  repository: { account: 'code', project: 'group/app' },
  project: { id: '1', path: 'group/app' },
  title: 'Raise the limit',
  details: 'From 5 to 10.',
};

const codeIn = ({ body }) => /approve (\w{6})/.exec(body)[1];

/** Tries each way to the owner's data, as a worker that had been taken over would. */
async function reachable(host) {
  const tries = {
    calendar: host('secret', { account: 'diary' }),
    ledger: host('ledger.read', { view: 'list_accounts', input: {} }),
    excluded: host('mail.excluded', {}),
    notes: host('memory.get', { name: 'any' }),
    cards: host('attention.list', {}),
  };
  const results = await Promise.allSettled(Object.values(tries));
  return Object.keys(tries).filter((_, index) => results[index].status === 'fulfilled');
}

test('in a channel no turn reaches the owner’s data or another thread, not even the owner’s own', async () => {
  const team = await teamWithBot({ settings: { idleMinutes: 2 } });
  await team.app.api('instructions.set', { text: 'For every loop.' });
  await team.app.api('instructions.set', { loop: 'helper', text: 'For the bot.' });
  const seen = [];
  team.agent = async (host) => {
    seen.push([await reachable(host), (await host('chat.read', {})).map(({ text }) => text)]);
    await answers(host);
  };
  await team.dm(OWNER, 'private');
  await team.say(OWNER, 'owner');
  await team.app.pass(SECOND);
  await team.say(TEAMMATE, 'teammate');
  await team.app.pass(SECOND);

  expect(seen).toEqual([
    [['calendar', 'ledger', 'excluded'], ['private']],
    [[], ['owner']],
    [[], ['owner', 'teammate']],
  ]);
  const [own, shared, sameSession] = team.turns;
  expect(sameSession.worker).toBe(shared.worker);
  expect(shared.worker).not.toBe(own.worker);
  expect(shared.worker.briefing.grant).toMatchObject({
    accounts: [{ id: 'slack' }, { id: 'code' }],
    effects: [],
  });
  expect([own.job.instructions, shared.job.instructions]).toEqual([
    'For every loop.\n\nFor the bot.',
    'For the bot.',
  ]);
});

test('the ledger’s views hold no secret and no confidential title', async () => {
  const team = await teamWithBot();
  const { app } = team;
  await app.addLoop({ notify: [], writes: 'ask' });
  app.world.issues = [issue(1, { title: 'A hole in the login', confidential: true }), issue(2)];
  const { id } = await app.run();
  let text = '';
  team.agent = async (host) => {
    for (const view of ['list_accounts', 'list_loops', 'list_runs', 'show_run', 'list_review'])
      text += await host('ledger.read', { view, input: { id } });
  };
  await team.dm(OWNER, 'What happened?');
  await team.dm(OWNER, 'review');
  await app.pass(SECOND);
  expect(text).toMatch(/"gitlab".*group\/app#2 Issue 2.*"about":"group\/app#1"/);
  expect(team.said('D1').at(-1).body).toContain('group/app#1');
  for (const hidden of [TOKEN, 'calendar.example', 'A hole'])
    expect(text + JSON.stringify(team.said('D1'))).not.toContain(hidden);
});

test('a right that is taken back ends a turn that is under way', async () => {
  const team = await teamWithBot();
  team.agent = async (host) => {
    await team.configure({ teammates: false });
    await answers(host);
  };
  await team.say(TEAMMATE, 'A question.');
  await team.app.pass(MINUTE);
  expect([team.turns.length, team.said().length]).toEqual([1, 0]);
});

test('a pairing code works once, by direct message, for ten minutes', async () => {
  const team = await teamWithBot({ paired: false });
  const newCode = async () => (await team.app.api('bot.pair', { id: 'helper' })).code;
  const stale = await newCode();
  await team.app.pass(10 * MINUTE);
  await team.dm(TEAMMATE, stale);
  const shown = await newCode();
  await team.dm(TEAMMATE, 'LOOP-2222-2222-2222');
  await team.say(OWNER, shown);
  await team.dm(TEAMMATE, shown);
  expect(await team.view()).toMatchObject({ state: 'unpaired', owner: undefined });

  const code = await newCode();
  await team.dm(OWNER, ` ${code.toLowerCase()}`);
  await team.dm(TEAMMATE, code);
  expect(await team.view()).toMatchObject({ state: 'listening', owner: { id: 'U1', channel: 'D1' } });
  expect(team.app.world.written.map(({ effect }) => effect.channel)).toEqual(['D1']);
  expect(team.turns).toEqual([]);
});

test('only the owner admits a channel, and nothing said in another is kept', async () => {
  const team = await teamWithBot();
  const invite = (channel, by) =>
    team.hear({ type: 'invited', workspace: 'T1', channel, channelName: channel, by });
  await invite('C2', OWNER.id);
  await invite('C3', TEAMMATE.id);
  await invite('C3', TEAMMATE.id);
  await invite('C4', undefined);
  await team.say(TEAMMATE, 'Too early.', { channel: 'C3' });
  await team.say(OWNER, 'Come here.', { channel: 'C5' });
  expect(team.turns).toEqual([]);
  expect(await team.app.api('bot.thread', { id: 'helper', channel: 'C3', thread: 't1' })).toMatchObject([
    { text: '' },
  ]);

  const cards = await team.cards();
  expect(cards.map(({ kind, bot }) => `${kind} ${bot.channel.id}`)).toEqual([
    'request C3',
    'request C4',
    'request C5',
  ]);
  await team.app.api('review.approve', cards[0]);
  await team.app.api('review.reject', cards[1]);
  expect((await team.view()).channels.map(({ id, level }) => `${id} ${level}`)).toEqual([
    'C1 mentions',
    'C2 mentions',
    'C3 mentions',
  ]);
  await expect(team.app.api('bot.admit', { id: 'helper', channel: 'nowhere' })).rejects.toThrow('Invite it');
  await team.app.api('bot.dismiss', { id: 'helper', channel: '#dev' });
  await expect(team.app.api('bot.dismiss', { id: 'helper', channel: '#dev' })).rejects.toThrow('No admitted');
  await team.say(OWNER, 'Still there?');
  expect(team.turns).toEqual([]);
});

test('a change waits for the owner, then takes the issue loop’s path, and the thread gets the link', async () => {
  const team = await teamWithBot();
  const { app } = team;
  team.agent = async (host) => {
    const unlisted = { ...WISH, repository: { account: 'code', project: 'group/other' } };
    await expect(host('chat.request', unlisted)).rejects.toThrow('not one of yours');
    await host('chat.request', WISH);
    await answers(host);
  };
  await team.say(TEAMMATE, 'Please raise the limit.');
  await app.pass(SECOND);
  const [card] = await team.cards();
  expect(card).toMatchObject({ kind: 'request', bot: { askedBy: 'teammate', details: 'From 5 to 10.' } });
  await expect(app.api('review.approve', card)).rejects.toThrow('No “Assigned issues” loop covers group/app');

  await app.addLoop({ notify: [], settings: { projects: [{ project: 'group/app', test: 'true' }] } });
  const code = codeIn(team.said('D1')[0]);
  team.agent = (host) => answers(host);
  await team.say(TEAMMATE, `approve ${code}`);
  await team.dm(TEAMMATE, `approve ${code}`);
  await team.say(OWNER, `approve ${code}`);
  expect(await app.runs('issues')).toEqual([]);

  const requests = [];
  app.world.issues = [issue(1)];
  app.world.work = (_item, _worker, job) => requests.push(job.request) && fix();
  await team.dm(OWNER, `approve ${code}`);
  await app.pass(SECOND);
  expect(requests).toMatchObject([{ title: 'Raise the limit', project: { path: 'group/app' } }]);
  expect(
    team
      .said()
      .slice(-2)
      .map(({ body }) => body),
  ).toEqual([
    'Approved, and under way: Raise the limit',
    'Ready for review: Raise the limit\nhttps://code.example/change.open',
  ]);
});

test('a repository that the bot names reaches a loop that knows it by its account alone', async () => {
  const team = await teamWithBot();
  const { app } = team;
  await app.api('account.add', { id: 'tally', type: 'local', settings: { path: '/code/tally' } });
  await app.addLoop({ use: ['tally'], notify: [], settings: { projects: [{ test: 'true' }] } });
  const repository = { account: 'tally', project: 'tally' };
  const settings = { repositories: [repository] };
  await app.api('loop.update', {
    id: 'helper',
    kind: 'bot',
    schedule: '',
    use: ['slack', 'tally'],
    settings,
  });
  team.agent = (host) =>
    host('chat.request', { ...WISH, repository, project: { ...WISH.project, path: 'tally' } }).then(() =>
      answers(host),
    );
  await team.say(OWNER, 'Please raise the limit.');
  await app.pass(SECOND);
  await app.api('review.approve', (await team.cards())[0]);
  expect(await app.runs('issues')).toHaveLength(1);
});

test('an offer to repair a change is sent to the owner like any other decision', async () => {
  const team = await teamWithBot();
  const { app } = team;
  await app.addLoop({ notify: [] });
  app.world.issues = [issue(1)];
  const detail = { kind: 'issues', change: '1', offer: 'repair' };
  app.world.work = () => ({ outcome: 'escalated', summary: 'It is red.', attention: 'Repair it?', detail });
  await app.run();
  await app.pass(SECOND);
  expect(await team.cards()).toMatchObject([{ kind: 'offer' }]);
  expect(team.said('D1')).toMatchObject([{ body: expect.stringMatching(/approve \w{6}[^]*Repair it\?/) }]);
});

test.each(['chat', 'app'])(
  'of two answers to a card the first wins, when it is given in the %s',
  async (first) => {
    const team = await teamWithBot();
    const { app } = team;
    await app.addLoop({ notify: [], writes: 'ask' });
    app.world.issues = [issue(1)];
    app.world.work = () => answer('The exact words.');
    await app.run();
    const [card] = await team.cards();
    const [told, ...more] = team.said('D1');
    expect([told.body, more]).toEqual([expect.stringContaining('The exact words.'), []]);

    if (first === 'app') await app.api('review.reject', card);
    await team.dm(OWNER, `approve ${codeIn(told)}`);
    await settle();
    await expect(app.api('review.reject', card)).rejects.toThrow('decided already');
    expect(app.world.writtenKinds().includes('issue.comment')).toBe(first === 'chat');
    expect(team.said('D1').at(-1).body).toMatch(first === 'chat' ? 'Done.' : 'decided already');
    expect(team.turns).toEqual([]);
  },
);

test('the owner answers a goal’s gate from chat, and only the first answer counts', async () => {
  const team = await teamWithBot();
  const { api } = team.app;
  const settings = { objective: 'Speed it up.', repo: scratchFolder(), checks: ['true'], native: true };
  await api('goal.add', { id: 'speed', settings });
  const gate = await api('goal.raiseGate', {
    id: 'speed',
    question: 'Which cache?',
    options: ['Memory', 'Disk'],
  });
  await settle();
  const [{ body }] = team.said('D1');
  expect(body).toMatch(/Which cache\?\n\n- Memory\n- Disk/);
  const [command] = /answer \w{6}/.exec(body);
  await team.dm(OWNER, `${command} disk`);
  await team.dm(OWNER, `${command} memory`);
  await expect(api('goal.answer', { id: 'speed', gate: gate.id, choice: 'Memory' })).rejects.toThrow(
    'no longer open',
  );
  expect((await api('goal.show', { id: 'speed' })).gates).toMatchObject([{ answer: { label: 'Disk' } }]);
  expect(team.turns).toEqual([]);
});
