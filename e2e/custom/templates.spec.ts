import { loopx } from '../harness/index.ts';
import { expect, shareDesk, test } from '../window/desk.ts';

const NOTICE = { title: 'OpenSSL advisory', url: 'https://example.com/notice', content: 'Mended in 3.5.1.' };
const QUESTION = 'Which version do you use?';

const desk = shareDesk({
  script({ prompt }) {
    const said = { matters: true, summary: 'It lacks a version.', details: '' };
    if (prompt.includes('It crashes'))
      return { answer: { ...said, message: QUESTION, label: 'loop:needs-info' } };
    const details = `Mended in 3.5.1: ${NOTICE.url}\nAlso https://example.com/invented`;
    return {
      searches: [{ query: 'openssl advisory', found: [NOTICE] }],
      answer: { ...said, summary: 'OpenSSL has an advisory.', details },
    };
  },
});
const command = (...args) => loopx(desk.scratch, [...args, '--json']);
const add = (id, ...more) =>
  command('loop', 'add', 'custom', id, '--template', id, '--schedule', '0 0 29 2 *', ...more);
const run = async (loop) => desk.app.api('run.wait', await desk.app.api('run.start', { loop }));

test('triage-issues rehearses, then labels and asks once, and looks again when the author answers', async () => {
  const { app, gitlab, model } = desk;
  const issue = (await desk.addSample(0)).addIssue({ title: 'It crashes' });
  const account = { id: 'gitlab', type: 'gitlab', settings: { url: gitlab.url }, secret: gitlab.token };
  await app.api('account.add', account);
  await add('triage-issues', '--use', 'gitlab', '--writes', 'rehearse');
  expect((await run('triage-issues')).items).toMatchObject([{ outcome: 'answered' }]);
  expect([issue.labels, issue.comments]).toEqual([[], []]);

  await command('loop', 'set', 'triage-issues', '--writes', 'act');
  await run('triage-issues');
  await expect.poll(() => issue.labels).toEqual(['loop:needs-info']);
  expect(issue.comments).toMatchObject([{ body: expect.stringContaining(QUESTION) }]);
  expect((await run('triage-issues')).items).toEqual([]);
  expect(model.requests).toMatchObject([{ tools: [] }]);

  issue.comment('reporter', 'Version 2.');
  expect((await run('triage-issues')).items).toHaveLength(1);
  expect(model.requests.at(-1).prompt).toContain('Version 2.');
});

test('advisories searches with its own instructions alone, and passes on only links that it found', async () => {
  const { app, model } = desk;
  await app.api('instructions.set', { text: 'Our secret project is Bluebird.' });
  const before = model.requests.length;
  expect((await add('advisories')).json.permissions.can).toEqual(['Search the web and read public pages']);
  const ended = await run('advisories');
  expect(ended.items).toMatchObject([{ outcome: 'briefed' }]);
  expect(ended.receipt.read).toContainEqual({ account: 'Web search', what: 'openssl advisory' });
  const results = JSON.stringify(await app.api('loop.results', { id: 'advisories' }));
  expect(results).toContain(NOTICE.url);
  expect(results).not.toContain('invented');
  const sent = model.requests.slice(before).map(({ raw }) => raw);
  expect(sent[0]).toContain('PostgreSQL');
  expect(sent.join()).not.toContain('Bluebird');
});
