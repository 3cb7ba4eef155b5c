import { expect, test } from 'vitest';
import { DAY, HOUR, instant } from '../../../core/basics.ts';
import { NOW, rig } from '../../runtime/testing/rig.ts';
import { standInMailbox } from '../inbox/testing/mailbox.ts';
import { loop } from './loop.ts';

const SAID = { matters: true, summary: 'Short.', details: '- One\n- Two', message: '', label: 'none' };
const project = async (path) => ({ id: path, path, defaultBranch: 'main' });
const effectsOf = ({ proposals }) => proposals.map(({ effect }) => effect);

function custom(settings, account, said = {}, main = {}) {
  const answer = () => ({ ...SAID, ...said });
  const rigged = rig(loop, { settings, accounts: account && { work: account }, answer, main });
  Object.assign(rigged.turn, { ownInstructions: 'My task.', instructions: 'For all loops.\n\nMy task.' });
  Object.assign(rigged.turn.loop, { id: 'own' });
  return rigged;
}

function tracker(list, comments = []) {
  const usual = {
    project: 'a',
    body: 'Words.',
    labels: ['bug'],
    open: true,
    confidential: false,
    version: '1',
  };
  const all = list.map((one) => ({ ...usual, reference: `a#${one.issue}`, title: 'A crash', ...one }));
  const issue = async (ref) => all.find((one) => one.issue === ref.issue);
  return {
    type: 'jira',
    issues: { project, allAssigned: async () => all, issue, comments: async () => comments },
  };
}

test('the filter picks the issues, and code picks the target of every write', async () => {
  const account = tracker(
    [
      { issue: '1' },
      { issue: '2', labels: [] },
      { issue: '3', project: 'b' },
      { issue: '4', title: 'A wish' },
    ],
    [{ id: 'n', origin: 'person', body: 'For members.', internal: true }],
  );
  const filter = { inProjects: ['a'], withLabel: 'Bug', withWords: ['CRASH'] };
  const said = { message: 'See https://else.example/x.', label: 'loop:ready', issue: '99', project: 'b' };
  const { run, asked } = custom(
    { source: 'issues', comment: true, issueLabels: ['Ready'], ...filter },
    account,
    said,
  );
  const { items } = await run();
  expect(items.map(effectsOf)).toMatchObject([
    [
      {
        kind: 'issue.comment',
        project: 'a',
        issue: '1',
        body: expect.stringContaining('See (link removed).'),
      },
      { kind: 'issue.label', project: 'a', issue: '1', label: 'loop:ready' },
    ],
  ]);
  expect(asked[0].parts[0].text).not.toContain('For members');
  expect(asked[0].answer.safeParse({ ...SAID, label: 'loop:other' }).success).toBe(false);
  await run();
  expect(asked).toHaveLength(1);
});

test('a write that is not allowed is not proposed, and a confidential result stays in the app', async () => {
  const account = tracker([{ issue: '1', confidential: true }]);
  const [item] = (await custom({ source: 'issues' }, account, { message: 'Hello.' }).run()).items;
  expect(item).toMatchObject({ proposals: [], summary: expect.stringContaining('Two') });
  expect(JSON.stringify(item.briefing)).not.toMatch(/crash|Short|Two/);
});

test('excluded mail reaches no model, and no body reaches the report', async () => {
  const box = standInMailbox();
  const body = 'The quarterly figures are far worse than anybody has been told.';
  const said = {
    summary: `It says: ${body}`,
    details: `Bad news.\n${body}`,
    message: `Thanks.\n> ${body}`,
    label: 'Loop/Money',
  };
  const settings = { source: 'mail', senders: ['example.org'], draftReply: true, mailLabels: ['Money'] };
  const { run, asked } = custom(settings, { type: 'imap', mail: box.mail }, said, {
    'mail.excluded': () => ['doctor@example.org'],
  });
  box.receive({ from: 'doctor@example.org' });
  for (let count = 0; count < 110; count++) box.receive({ from: 'other@example.com' });
  const { id } = box.receive({ text: body });

  const items = [...(await run()).items, ...(await run()).items];
  expect(box.bodiesRead).toEqual([id]);
  expect(asked).toMatchObject([{ isPrivate: true, access: { mode: 'sealed' } }]);
  expect(effectsOf(items[0])).toMatchObject([
    { kind: 'mail.draft', message: id, to: [{ address: 'teammate@example.org' }], body: 'Thanks.' },
    { kind: 'mail.label', message: id, label: 'Loop/Money' },
  ]);
  expect(JSON.stringify(items)).not.toContain('quarterly');
});

test('research gets the loop’s own instructions and its own last report, and nothing else', async () => {
  const { run, asked, turn } = custom({}, undefined, { summary: 'Learnt in private.' });
  await run();
  turn.loop.settings = { mode: 'research' };
  await run({ at: NOW + DAY });
  await run({ at: NOW + 2 * DAY });
  expect(asked.map(({ parts }) => parts.length)).toEqual([1, 1, 2]);
  expect(asked[1].instructions).toContain('My task.');
  expect(asked[1].instructions).not.toContain('For all loops.');
});

test('without instructions it says so, and calls no model', async () => {
  const { run, turn, asked } = custom({});
  turn.ownInstructions = '';
  expect([(await run()).problem.message, asked]).toEqual(['This loop has no instructions.', []]);
});

test('a merge request gets a draft review for the commit that was read', async () => {
  const change = {
    project: 'a',
    change: '5',
    head: 'h',
    reference: 'a!5',
    title: 'T',
    description: '',
    state: 'open',
    origin: 'person',
  };
  const range = { base: 'b', start: 'b', head: 'h' };
  const files = [{ path: 'x', oldPath: 'x', status: 'added', patch: '@@ -0,0 +1 @@\n+new line' }];
  const changes = {
    toReview: async () => [change],
    change: async () => change,
    diff: async () => ({ range, files }),
  };
  const { run, asked } = custom(
    { source: 'changes', draftReview: true },
    { type: 'gitlab', changes },
    { message: 'Fine.' },
  );
  const [item] = (await run()).items;
  expect(asked[0].parts[0].text).toContain('new line');
  expect(item).toMatchObject({
    precondition: { head: 'h' },
    proposals: [{ effect: { kind: 'review.draft', change: '5', range } }],
  });
});

const named = (name) => ({
  id: name,
  uid: name,
  name,
  title: name,
  reference: 'r',
  url: `https://example.com/${name}`,
});
const event = (name) => ({ ...named(name), start: instant(NOW + HOUR), attendees: [] });
const pipeline = (commit) => ({ status: 'failed', name: commit, commit });

test.each([
  [
    'todos',
    'gitlab',
    {},
    (names) => ({ pending: async () => names.map((name) => ({ ...named(name), createdAt: '1' })) }),
  ],
  ['tags', 'gitlab', { inProjects: ['a'] }, (names) => ({ list: async () => names.map(named) })],
  [
    'ci',
    'gitlab',
    { inProjects: ['a'] },
    (names) => ({ latest: async () => names.map(pipeline), failedJobs: async () => [] }),
  ],
  ['calendar', 'ics', {}, (names) => ({ events: async () => names.map(event) })],
  [
    'feeds',
    'rss',
    {},
    (names) => ({ read: async () => [{ feed: 'https://example.com', entries: names.map(named) }] }),
  ],
  ['search', 'searxng', { query: 'q' }, (names) => ({ search: async () => names.map(named) })],
  [
    'pages',
    'notion',
    { addresses: ['example.com/p'] },
    (names) => ({ pageAt: async () => ({ ...named(names.at(-1)), text: '' }) }),
  ],
])('%s: only what is new is worked', async (source, type, filter, capability) => {
  const names = ['old'];
  const account = { type, issues: { project }, [source]: capability(names) };
  const { run } = custom({ source, ...filter }, account, {}, { secret: () => 'made-up' });
  expect((await run()).items).toHaveLength(source === 'tags' ? 0 : 1);
  names.push('new');
  expect(await run()).toMatchObject({ items: [{ title: 'new', outcome: 'briefed' }], problem: undefined });
  expect((await run()).items).toEqual([]);
});
