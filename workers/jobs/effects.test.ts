import { expect, test } from 'vitest';
import { issueRevision } from '../runtime/issue-revision.ts';
import { performEffects } from './effects.ts';

/** Starts on a push to the branch of a change in this state, against a stand-in host. */
async function pushTo(state) {
  const issue = { title: 'Add', body: '', open: true, confidential: false };
  const change = { reference: '!1', branch: 'loop/1', origin: 'loopx', state };
  const connection = {
    issues: { issue: async () => issue, comments: async () => [] },
    code: { changesFor: async () => [change], changeFrom: async () => change },
  };
  const calls = [];
  const job = {
    grant: { effects: [] },
    host: async (name) => calls.push(name),
    connection: async () => connection,
    capability: async (_account, name) => connection[name],
  };
  const effect = { kind: 'branch.push', project: '1', branch: 'loop/1', commit: 'a'.repeat(40) };
  const precondition = { account: 'code', project: '1', issue: '1', revision: issueRevision(issue, []) };
  const { stale } = await performEffects(job, {
    effects: [{ key: 'k', account: 'code', effect }],
    precondition,
  });
  return { stale, started: calls.includes('effect.start') };
}

test('a further commit goes only to a change that is still open', async () => {
  expect(await pushTo('open')).toEqual({ stale: undefined, started: true });
  for (const state of ['merged', 'closed'])
    expect(await pushTo(state)).toEqual({ stale: expect.stringContaining('!1'), started: false });
});

/** Comments on a ticket whose code is on another account. */
async function announce({ assigned = true, citing = [] } = {}) {
  const issue = { issue: 'ENG-7', reference: 'ENG-7', title: 'Add', body: '', open: true };
  const written = [];
  const accounts = {
    tickets: {
      issues: {
        project: async (id) => ({ id }),
        assigned: async () => (assigned ? [issue] : []),
        issue: async () => issue,
        comments: async () => [],
      },
      writer: { perform: async ({ body }) => written.push(body) },
    },
    code: {
      code: {
        changesCiting: async () => citing,
        changeFrom: async () => ({ reference: 'team/app!1', url: 'https://code.example/1' }),
      },
    },
  };
  const job = {
    grant: { effects: ['issue.comment'] },
    host: async () => undefined,
    connection: async (id) => accounts[id],
    capability: async (id, name) => accounts[id][name],
  };
  const repository = { account: 'code', project: '3' };
  const effect = { kind: 'issue.comment', body: 'Done.', announces: { ...repository, branch: 'loop/eng-7' } };
  const revision = issueRevision(issue, []);
  const { stale } = await performEffects(job, {
    effects: [{ key: 'k', account: 'tickets', effect }],
    precondition: { account: 'tickets', issue: 'ENG-7', revision, assigned: true, repository },
  });
  return { stale, written };
}

test('a ticket is told the link of its change, unless it has become somebody else’s', async () => {
  expect(await announce()).toEqual({ written: ['[team/app!1](https://code.example/1)\n\nDone.'] });
  expect(await announce({ assigned: false })).toEqual({
    stale: expect.stringContaining('taken off'),
    written: [],
  });
  const citing = [{ reference: '!4', origin: 'person', state: 'open' }];
  expect(await announce({ citing })).toEqual({ stale: expect.stringContaining('!4'), written: [] });
});
