import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rig } from '../../runtime/testing/rig.ts';
import {
  AUTHOR,
  BUGGY,
  commitFiles,
  FIX,
  RUN_TESTS,
  scratchProject,
  write,
} from '../../workspace/testing/project.ts';
import { loop } from './loop.ts';

const SAID = { matters: true, summary: 'Short.', details: '' };
const FIXED = {
  outcome: 'fixed',
  language: 'en',
  summary: 'Adds.',
  title: 'Add',
  cause: '',
  change: '',
  reply: '',
  lesson: '',
};
const PROJECTS = [{ project: 'team/app', test: RUN_TESTS }];
const RED = {
  'test/sum.test.sh': '[ "$(sh add.sh 2 3)" = 5 ] || { echo "FAIL 2 + 3, after $$ ms"; exit 1; }\n',
};

/** Real git, sandbox and checks. The code host, the agent and main are stand-ins. */
function custom(
  settings,
  answer,
  { machine = scratchProject(BUGGY), changes = new Map(), issues = {} } = {},
) {
  const host = {
    project: async () => ({ id: '1', path: 'team/app', defaultBranch: 'main' }),
    images: async () => ({ images: [], skipped: [] }),
    remote: async () => ({ url: machine.origin }),
    changeFrom: async (_, branch) => changes.get(branch),
    changesFor: async () => [],
    author: async () => AUTHOR,
    ...issues,
  };
  const accounts = settings.projects && { work: { type: 'gitlab', issues: host, code: host } };
  const rigged = rig(loop, { settings, accounts, answer, main: { lessons: () => [] } });
  Object.assign(rigged.turn, { ownInstructions: 'My task.' });
  Object.assign(rigged.turn.job, machine.context);
  return { ...rigged, ...machine, machine, changes };
}

function fixes({ access }) {
  if (access.mode === 'sealed') return { agrees: true, weakensTests: false, reason: '' };
  write(access.confinement.worktree, FIX);
  return FIXED;
}

test('green tests cost no model call, and one failure gets one merge request, ever', async () => {
  const settings = { source: 'tests', mode: 'full', openChange: true, projects: PROJECTS };
  const { run, asked, events, origin, changes, machine } = custom(settings, fixes);
  expect([await run(), await run()]).toMatchObject([{ items: [], problem: undefined }, { items: [] }]);
  expect([asked.length, events.filter(({ type }) => type === 'check').length]).toEqual([0, 1]);

  commitFiles(origin, RED);
  const [item] = (await run()).items;
  expect(item).toMatchObject({
    outcome: 'fixed',
    evidence: { baseWasGreen: false, review: { agrees: true } },
  });
  expect(item.proposals.map(({ effect }) => effect.kind)).toEqual(['branch.push', 'change.open']);
  const change = { reference: '!1', state: 'open', origin: 'loopx' };
  changes.set(item.proposals[0].effect.branch, change);

  commitFiles(origin, { 'test/a.test.sh': 'echo "FAIL something else"; exit 1\n' });
  expect((await run()).items).toEqual([]);
  expect(events.at(-1).why).toBe('!1 is still open.');

  change.state = 'closed';
  commitFiles(origin, { 'test/a.test.sh': 'true\n' });
  expect((await run()).items).toEqual([]);
  const newInstall = custom(settings, fixes, { machine, changes });
  expect((await newInstall.run()).items).toEqual([]);
  expect([asked.length, newInstall.events.at(-1).why]).toEqual([2, '!1 was opened for this already.']);
});

test('a change that the reviewer rejects is not proposed, and another repository’s issue is not taken', async () => {
  const issue = {
    project: '1',
    issue: '7',
    reference: 'team/app#7',
    title: 'Sums',
    body: '',
    labels: [],
    open: true,
  };
  const all = [issue, { ...issue, project: '2' }];
  const issues = { allAssigned: async () => all, issue: async () => issue, comments: async () => [] };
  const settings = { source: 'issues', mode: 'full', openChange: true, comment: true, projects: PROJECTS };
  const doubting = (question) => ({ ...fixes(question), agrees: false });
  expect((await custom(settings, doubting, { issues }).run()).items).toMatchObject([
    { outcome: 'escalated', proposals: [] },
  ]);
  const [{ proposals }] = (await custom(settings, fixes, { issues }).run()).items;
  expect(proposals[2].effect).toMatchObject({
    issue: '7',
    announces: { branch: proposals[0].effect.branch },
  });
});

test('a command cannot read the home folder, and the owner’s check decides what is kept', async () => {
  const machine = scratchProject();
  write(machine.home, { 'private.txt': 'private\n' });
  const command = `cat ${join(machine.home, 'private.txt')} || true\necho good; echo 'bad $(exit 0)'`;
  const settings = { source: 'command', command, check: 'grep good' };
  const { run, turn, context } = custom(settings, () => SAID, { machine });
  expect((await run()).items).toMatchObject([
    { title: 'good', outcome: 'briefed' },
    { outcome: 'escalated' },
  ]);
  turn.loop.settings = { source: 'command', command: 'echo more; false | cat' };
  expect(await run()).toMatchObject({ items: [], problem: { message: 'The loop’s command failed.' } });
  expect(readdirSync(join(context.dataFolder, 'worktrees'))).toEqual([]);
});

test('a command reaches a host only once it is listed', async () => {
  const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const command = `node -e "fetch('http://${host}').then((reply) => reply.text()).then(console.log, () => {})"`;
  const { run, turn } = custom({ source: 'command', command }, () => SAID);
  expect(await run()).toEqual({ items: [], problem: undefined });
  turn.loop.settings.commandHosts = [host];
  expect((await run()).items).toMatchObject([{ title: 'reached' }]);
});

test('with a project, the command and a full agent each get a checkout, and edits are discarded', async () => {
  const settings = { source: 'command', command: 'git ls-files test', mode: 'full', projects: PROJECTS };
  const { run, asked } = custom(settings, (question) => fixes(question) && SAID);
  expect((await run()).items).toMatchObject([
    { title: 'test/add.test.sh', outcome: 'briefed', proposals: [] },
  ]);
  expect(existsSync(asked[0].access.confinement.worktree)).toBe(false);
});
