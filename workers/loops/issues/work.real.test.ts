import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fail } from '../../../core/problem.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import {
  AUTHOR,
  commitFiles,
  FIX,
  git,
  problemOf,
  RUN_TESTS,
  scratchProject,
  write,
} from '../../workspace/testing/project.ts';
import { IssuesSettings } from './manifest.ts';
import { workOn } from './work.ts';

const FIXED = {
  outcome: 'fixed',
  language: 'en',
  summary: '',
  title: 'Add',
  cause: '',
  change: '',
  reply: '',
  lesson: '',
};
const agrees = () => ({ agrees: true, weakensTests: false, reason: '' });

/** Real git, sandbox and checks. The tracker, the agents and main's memory are stand-ins. */
function oneIssue(settings = {}) {
  const { context, origin } = scratchProject();
  const notes = new Map();
  const codeHost = {
    remote: async () => ({ url: origin }),
    changeFrom: async () => undefined,
    author: async () => AUTHOR,
  };
  const issue = { project: 'app', issue: '1', reference: '#1', title: 'Add', body: '', labels: [] };
  const found = {
    turn: {
      agent: 'claude',
      loop: { use: [] },
      job: {
        ...context,
        host: async (name, input) => (name === 'mask' ? input.text : []),
        capability: async () => codeHost,
      },
      recall: async (name, schema) => schema.safeParse(notes.get(name)).data,
      remember: async (name, value) => void notes.set(name, value),
    },
    settings: IssuesSettings.parse({}),
    project: {
      account: 'mine',
      id: 'app',
      path: 'app',
      settings: ProjectSettings.parse({ test: RUN_TESTS, ...settings }),
      tracker: { issue: async () => issue, images: async () => ({ images: [], skipped: [] }) },
      codeHost,
      code: { account: 'mine', id: 'app', path: 'app' },
    },
    item: { key: 'app#1', revision: 'r', reference: '#1', confidential: false },
    issue,
    comments: [],
    internal: false,
    changes: [],
    history: [],
  };
  const scene = {
    origin,
    fixes: 0,
    worktrees: () => readdirSync(join(context.dataFolder, 'worktrees')),
    work: (reviewer = agrees, answer = FIXED) =>
      workOn(found, {
        record() {},
        async ask({ access }) {
          if (access.mode === 'sealed') return reviewer();
          scene.fixes++;
          write(access.confinement.worktree, FIX);
          return answer;
        },
      }),
  };
  return scene;
}

test('T8: a fix outlasts a stop, a signed-out reviewer and a target that moves on', async () => {
  const scene = oneIssue();
  const base = git(scene.origin, 'rev-parse', 'main');
  expect(await problemOf(scene.work(() => fail('stopped', 'Quitting.')))).toMatchObject({ kind: 'stopped' });
  expect(scene.worktrees()).toEqual([]);
  expect(await problemOf(scene.work(() => fail('signed-out', 'Sign in.')))).toMatchObject({
    kind: 'signed-out',
  });
  commitFiles(scene.origin, { 'other.txt': 'More.\n' });

  const report = await scene.work();
  expect(report).toMatchObject({
    outcome: 'fixed',
    evidence: { base },
    memory: { 'checkpoint/app#1': null },
  });
  expect(scene.fixes).toBe(1);
});

test('a fix whose base was pushed out of the target is made again', async () => {
  const scene = oneIssue();
  await problemOf(scene.work(() => fail('usage-limit', 'Used up.')));
  git(scene.origin, 'commit', '--quiet', '--amend', '--message', 'Rewritten');
  expect((await scene.work()).evidence.base).toBe(git(scene.origin, 'rev-parse', 'main'));
  expect(scene.fixes).toBe(2);
});

test('G3: a target that moves but stays red names its command, and costs no further model run', async () => {
  const scene = oneIssue({ lint: '[ -e mended ]' });
  expect(await scene.work()).toMatchObject({
    outcome: 'waiting',
    summary: expect.stringContaining('[ -e mended ]'),
  });
  commitFiles(scene.origin, { 'other.txt': 'More.\n' });
  expect((await scene.work()).outcome).toBe('waiting');
  expect(scene.fixes).toBe(1);
  commitFiles(scene.origin, { mended: 'Yes.\n' });
  expect((await scene.work()).outcome).toBe('fixed');
});

test('a secret from a copied file is masked in all that the agent says', async () => {
  const secret = ['made', 'up', 'value', '0123456789'].join('-');
  const scene = oneIssue({ test: '', copyFiles: ['.env.test'] });
  write(scene.origin, { '.env.test': `API_KEY=${secret}\n` });
  const said = `The key is ${secret}.`;
  const answer = { ...FIXED, outcome: 'answered', reply: said, summary: said, lesson: said };
  const report = await scene.work(agrees, answer);
  expect(report.proposals[0].effect.body).toContain('The key is');
  expect(JSON.stringify(report)).not.toContain(secret);
});
