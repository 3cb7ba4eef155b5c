import { expect, test } from 'vitest';
import { adf, smartLink } from '../../e2e/stand-ins/jira/adf.ts';
import { startJira } from '../../e2e/stand-ins/jira/index.ts';
import { isPermitted } from '../http/routes.ts';
import { describeIssues } from '../testing/contracts/issues.ts';
import { openAccount, problemOf, stopAfterTest } from '../testing/open.ts';
import { jira as manifest, JiraSettings } from './manifest.ts';

const DEVELOPERS = { type: 'role', value: 'Developers' };
const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex');
const ref = { project: '10000', issue: 'ENG-1' };
const reply = (internal) => ({ kind: 'issue.comment', ...ref, body: 'Done.', internal });

async function start() {
  const jira = await stopAfterTest(startJira());
  const open = (effects) =>
    openAccount('jira', jira.account.settings, jira.account.secret, effects && { effects });
  return { jira, open };
}

async function withIssue(seed = {}) {
  const { jira, open } = await start();
  return { jira, issue: jira.addIssue({ title: 'It crashes', ...seed }), ...(await open()) };
}

describeIssues('jira', async () => {
  const { jira, open } = await start();
  return {
    open,
    projectName: 'eng',
    loseAnswer: () => jira.fault({ kind: 'drop-after-storing', method: 'POST' }),
    addIssue(seed) {
      const issue = jira.addIssue(seed);
      return {
        address: issue.url,
        close: () => issue.change({ done: true }),
        rewrite: (body) => issue.change({ description: adf(body) }),
        comment: (by, body, { internal }) =>
          issue.comment(by, body, internal ? { visibility: DEVELOPERS } : {}),
        attach(name, bytes) {
          issue.attach(name, bytes);
          return `![](attachment:${name})`;
        },
      };
    },
  };
});

test('a token that expires is not taken for an empty list, though Jira answers 200', async () => {
  const { jira, issues } = await withIssue();
  const project = await issues.project('ENG');
  jira.site.tokenHasExpired = true;
  for (const call of [() => issues.assigned(project), () => issues.issue(ref), () => issues.project('ENG')])
    expect(await problemOf(call())).toMatchObject({
      kind: 'signed-out',
      fix: expect.stringContaining('expired'),
    });
  expect(jira.requests.map(({ path }) => path)).toContain('/rest/api/3/search/jql');
});

test('Test names who is signed in and what they lack, and peek lists their issues', async () => {
  const { jira, issue, ...account } = await withIssue();
  jira.site.lacks.push('ADD_COMMENTS');
  expect(await account.test()).toMatchObject({
    identity: 'owner (owner@example.com)',
    missing: ['ADD_COMMENTS'],
  });
  expect(await account.peek({})).toEqual({ items: [{ title: 'It crashes', url: issue.url }], errors: [] });
});

test('no outside text reaches a query or a path', async () => {
  const { jira, issues } = await withIssue();
  const hostile = '1 OR assignee is not EMPTY';
  expect(await problemOf(issues.assigned({ id: hostile }))).toMatchObject({ kind: 'invalid' });
  expect(await problemOf(issues.issue({ ...ref, issue: 'ENG-1/comment' }))).toMatchObject({
    kind: 'not-found',
  });
  expect(jira.requests.map(({ path }) => path)).toEqual(['/rest/api/3/myself']);
});

test('a site, a project and an issue are known by the addresses that people paste', async () => {
  const { jira, issues } = await withIssue();
  const board = `${jira.origin}/jira/software/c/projects/ENG/boards/3`;
  expect(JiraSettings.parse({ url: board, email: 'a@example.com' }).url).toBe(jira.origin);
  expect(await issues.project(board)).toMatchObject({ id: '10000' });
  for (const name of [
    `${board}?selectedIssue=ENG-1`,
    `${jira.origin}/browse/ENG-1?focusedCommentId=2`,
    ' eng-1 ',
  ])
    expect(await issues.locate(name)).toEqual(ref);
  for (const name of [board, 'https://other.atlassian.net/browse/ENG-1'])
    expect(await issues.locate(name)).toBeUndefined();
});

test('a reply to restricted comments keeps their audience, and is not sent when they have none in common', async () => {
  const { issue, issues, writer } = await withIssue();
  expect(await problemOf(writer.perform(reply(true), 'key0'))).toMatchObject({ kind: 'refused' });
  issue.comment('teammate', 'Not for the customer.', { jsdPublic: false });
  await writer.perform(reply(true), 'key1');
  issue.comment('teammate', 'For developers.', { visibility: DEVELOPERS });
  await writer.perform(reply(true), 'key2');
  issue.comment('teammate', 'For managers.', { visibility: { type: 'group', value: 'managers' } });
  expect(await problemOf(writer.perform(reply(true), 'key3'))).toMatchObject({ kind: 'refused' });

  expect(issue.comments.filter(({ author }) => author.displayName === 'owner')).toMatchObject([
    { jsdPublic: false, visibility: undefined },
    { jsdPublic: false, visibility: DEVELOPERS },
  ]);
  expect((await issues.comments(ref)).map(({ internal }) => internal)).toEqual(Array(5).fill(true));
});

test('a long thread is read to its end, and a teammate’s Loop X is a bot', async () => {
  const { issue, issues, writer } = await withIssue();
  for (let count = 0; count < 120; count++) issue.comment('teammate', `Comment ${count}`);
  issue.comment('teammate', 'Done.', { properties: [{ key: 'loopx', value: { key: 'key1' } }] });
  const comments = await issues.comments(ref);
  expect(comments).toHaveLength(121);
  expect(comments.at(-1).origin).toBe('bot');
  expect(await writer.lookUp(reply(false), 'key1')).toBeUndefined();
});

test('only the files that a text embeds are fetched, and a smart link is a link', async () => {
  const media = (alt) => ({
    type: 'mediaSingle',
    content: [{ type: 'media', attrs: { type: 'file', id: 'uuid', alt } }],
  });
  const body = adf(media('my shot (1).png'), media('twin.png'), smartLink('https://wiki.example/plan'));
  const { issue, issues } = await withIssue({ body });
  for (const name of ['my shot (1).png', 'twin.png', 'twin.png', 'restricted.png']) issue.attach(name, PNG);
  const read = await issues.issue(ref);
  expect(read.body).toContain('<https://wiki.example/plan>');
  expect(await issues.images(ref, [read.body])).toMatchObject({
    images: [{ name: expect.stringContaining('my-shot') }],
    skipped: ['attachment:twin.png'],
  });
});

test('an issue that takes no labels says so, and fails nothing', async () => {
  const { issue, writer } = await withIssue();
  issue.takesLabels = false;
  const result = await writer.perform({ kind: 'issue.label', ...ref, label: 'loop:needs-human' }, 'key');
  expect(result.skipped).toContain('ENG-1');
});

test('no request can move, assign or edit an issue, or mention anyone', () => {
  const permit = {
    base: new URL('https://site.example'),
    routes: manifest.routes,
    effects: manifest.effects,
  };
  const allows = (method, path, body) =>
    isPermitted(permit, {
      method,
      url: new URL(`https://site.example/rest/api/3/issue/ENG-1${path}`),
      headers: {},
      body: JSON.stringify(body),
    });
  const mention = { type: 'paragraph', content: [{ type: 'mention', attrs: { id: 'all' } }] };
  const update = { labels: [{ add: 'loop:needs-human' }] };
  expect([
    allows('PUT', '', { update }),
    allows('POST', '/comment', { body: adf('Hello'), properties: [] }),
  ]).toEqual([true, true]);
  expect([
    allows('POST', '/transitions', { transition: { id: '31' } }),
    allows('PUT', '/assignee', { accountId: null }),
    allows('PUT', '', { update, fields: { summary: 'New' } }),
    allows('PUT', '', { update: { labels: [{ add: 'approved' }] } }),
    allows('POST', '/comment', { body: adf(mention), properties: [] }),
    allows('DELETE', ''),
  ]).not.toContain(true);
});
