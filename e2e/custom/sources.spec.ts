import { rssOf, startFeedSite } from '../stand-ins/feeds.ts';
import { startTavily } from '../stand-ins/tavily.ts';
import { expect, shareDesk, test } from '../window/desk.ts';

const answer = { matters: true, summary: 'Short.', details: '' };
const desk = shareDesk({
  script: ({ prompt }) => ({
    answer: prompt.includes('A new line') ? { ...answer, message: 'Fine.' } : answer,
  }),
});
const run = async (loop) => desk.app.api('run.wait', await desk.app.api('run.start', { loop }));

test('each source reads through its connector, and hands a new item to the agent once', async () => {
  const { app, gitlab, model, scratch } = desk;
  const project = await desk.addSample(0);
  const found = [];
  const [site, tavily] = await Promise.all([startFeedSite(), startTavily(() => found)]);
  scratch.defer(() => Promise.all([site.stop(), tavily.stop()]));
  const publish = (...posts) => site.put('/feed.xml', rssOf('News', posts));
  for (const [type, settings, secret] of [
    ['gitlab', { url: gitlab.url }, gitlab.token],
    ['tavily', { url: tavily.origin }, tavily.key],
    ['rss', { urls: publish() }],
  ])
    await app.api('account.add', { id: type, type, settings, secret });

  const inProjects = ['team/tally'];
  const loops = [
    ['changes', 'gitlab', { draftReview: true, inProjects }, 'A new line'],
    ['ci', 'gitlab', { inProjects }, 'Error: no such table'],
    ['tags', 'gitlab', { inProjects }, 'v1.1.0'],
    ['todos', 'gitlab', {}, 'Which database?'],
    ['feeds', 'rss', {}, 'A fresh post'],
    ['search', 'tavily', { query: 'tally' }, 'A fresh result'],
  ];
  await project.tag('v1.0.0');
  for (const [source, account, filter] of loops) {
    const entry = { id: source, kind: 'custom', use: [account], schedule: '0 0 29 2 *' };
    await app.api('loop.add', { ...entry, settings: { source, ...filter }, instructions: 'Sum it up.' });
  }
  expect(await run('tags')).toMatchObject({ status: 'done', items: [] });

  await project.push({ branch: 'notes', files: { 'NOTES.md': 'A new line\n' } });
  const request = project.openMergeRequest({ sourceBranch: 'notes', title: 'Notes', reviewers: ['owner'] });
  project.runPipeline({ jobs: [{ name: 'test', log: 'Error: no such table' }] });
  await project.tag('v1.1.0');
  gitlab.addTodo(project.addIssue({ title: 'Which database?', assignees: [] }), { action: 'mentioned' });
  publish({ title: 'A fresh post', link: 'https://news.example/1' });
  found.push({ title: 'A fresh result', url: 'https://news.example/2', content: 'Words.' });

  for (const [source, , , words] of loops) {
    const outcome = source === 'changes' ? 'reviewed' : 'briefed';
    expect(await run(source), source).toMatchObject({ status: 'done', items: [{ outcome }] });
    expect(model.requests.at(-1).prompt, source).toContain(words);
    expect(await run(source), source).toMatchObject({ status: 'done', items: [] });
  }
  expect(model.requests).toHaveLength(loops.length);
  expect(request.drafts).toHaveLength(1);
});
