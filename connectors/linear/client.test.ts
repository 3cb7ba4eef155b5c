import { expect, test } from 'vitest';
import { HOUR, instant } from '../../core/basics.ts';
import { startLinear } from '../../e2e/stand-ins/linear.ts';
import { isPermitted } from '../http/routes.ts';
import { describeIssues } from '../testing/contracts/issues.ts';
import { openAccount, problemOf, stopAfterTest } from '../testing/open.ts';
import { commentIdFor } from './comments.ts';
import { linear as manifest, OPERATIONS } from './manifest.ts';

const ref = { project: '', issue: 'ENG-1' };
const reply = (body = 'Done.') => ({ kind: 'issue.comment', ...ref, body, internal: false });

async function start() {
  const linear = await stopAfterTest(startLinear());
  const open = (effects, key = linear.account.secret) =>
    openAccount('linear', linear.account.settings, key, effects && { effects });
  return { linear, open };
}

async function withIssue(key?) {
  const { linear, open } = await start();
  return { linear, issue: linear.addIssue({ title: 'Token leak' }), ...(await open(undefined, key)) };
}

describeIssues(
  'linear',
  async () => {
    const { linear, open } = await start();
    return {
      open,
      projectName: 'https://linear.app/acme/team/ENG/active',
      loseAnswer: linear.loseAnswer,
      addIssue(seed) {
        if (seed.confidential) linear.team.visibility = 'private';
        const issue = linear.addIssue(seed);
        return {
          address: issue.url,
          close: () => issue.change({ state: { type: 'completed' } }),
          rewrite: (description) => issue.change({ description }),
          comment: (by, body) => issue.comment(by, body),
          attach: (name, bytes) => `![${name}](${linear.upload(bytes)})`,
        };
      },
    };
  },
  { lacks: ['internal comments'] },
);

test('a rate limit that comes as HTTP 400 is waited out until Linear’s own time', async () => {
  const { linear, issues } = await withIssue();
  const until = Date.now() + HOUR;
  linear.limitNextRequest(until);
  expect(await problemOf(issues.allAssigned())).toMatchObject({
    kind: 'rate-limited',
    retryAt: instant(until),
  });
  expect(await issues.allAssigned()).toHaveLength(1);
});

test('Test names the workspace, or says that the key is wrong; peek gives no title away in an address', async () => {
  const account = await withIssue();
  expect(await account.test()).toEqual({ identity: 'owner (Acme)', missing: [], warnings: [] });
  expect((await account.peek({})).items).toEqual([
    { title: 'Token leak', url: 'https://linear.app/acme/issue/ENG-1' },
  ]);
  expect((await account.writer.perform(reply(), 'key')).url).toMatch(/\/ENG-1#comment-/);
  expect(await problemOf((await withIssue('mistyped')).test())).toMatchObject({ kind: 'signed-out' });
});

test('another workspace’s issue is not taken for the one with the same key here', async () => {
  const { issues } = await withIssue();
  expect(await issues.locate('https://linear.app/other/issue/ENG-1/title')).toBeUndefined();
  expect(await issues.locate('eng-1')).toMatchObject({ issue: 'ENG-1' });
});

test('a customer who writes through an integration is a person, and a teammate’s Loop X is a bot', async () => {
  const { issue, issues, writer } = await withIssue();
  issue.comment('customer', 'Still broken.');
  issue.comment('teammate', 'Done.', commentIdFor('key'));
  expect(await issues.comments(ref)).toMatchObject([
    { origin: 'person', author: 'customer' },
    { origin: 'bot' },
  ]);
  expect(await writer.lookUp(reply(), 'key')).toBeUndefined();
});

test('the address of a profile mentions nobody, and no text becomes part of an operation', async () => {
  const { linear, issue, writer } = await withIssue();
  await writer.perform(reply('"}) { issueDelete } https://linear.app/acme/profiles/teammate'), 'key');
  expect(issue.comments[0].body).toBe('"}) { issueDelete } https://linear.app/acme/profiles\u2060/teammate');
  expect(JSON.parse(linear.requests.at(-1).body).query).toBe(OPERATIONS.comment.query);
});

test('the transport takes only the listed operations, and a mutation only with its grant', () => {
  const allows = (effects, query, variables) =>
    isPermitted(
      { base: new URL('https://api.linear.app'), routes: manifest.routes, effects },
      {
        method: 'POST',
        url: new URL('https://api.linear.app/graphql'),
        headers: {},
        body: JSON.stringify({ query, variables }),
      },
    );
  const { viewer, comment, createLabel } = OPERATIONS;
  const words = { id: '1', issue: '1', body: 'Done.' };
  expect([allows([], viewer.query, {}), allows(['issue.comment'], comment.query, words)]).toEqual([
    true,
    true,
  ]);
  expect([
    allows([], comment.query, words),
    allows(manifest.effects, 'mutation { issueDelete(id: "ENG-1") { success } }', {}),
    allows(manifest.effects, `${viewer.query} mutation Close { issueArchive(id: "ENG-1") { success } }`, {}),
    allows(manifest.effects, createLabel.query, { name: 'approved', team: '1' }),
  ]).not.toContain(true);
});
