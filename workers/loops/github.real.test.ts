import { expect, test } from 'vitest';
import { DAY, instant } from '../../core/basics.ts';
import { loopOnGitHub } from './ci-doctor/testing/code-host.ts';

// The loops that only read, on the GitHub stand-in. Their journeys in `e2e/briefs` run on GitLab.

const outline = ({ items }) =>
  items[0].briefing.sections.map(({ heading, lines }) => [heading, ...lines.map(({ text }) => text)]);
const writes = ({ github }) => github.requests.filter(({ method }) => method !== 'GET');

async function openPull({ repository }, title, seed = {}) {
  const branch = title.toLowerCase().replaceAll(' ', '-');
  await repository.push({ branch, files: { [`${branch}.md`]: title }, message: title });
  return repository.openPull({ branch, title, ...seed });
}

test('the morning brief lists each thing once, and no pull request as an issue', async () => {
  const scene = await loopOnGitHub('daily-digest');
  const { repository } = scene;
  repository.addIssue({ title: 'Round the cents' });
  await openPull(scene, 'Tidy the parser', { reviewers: ['owner'], assignees: ['owner'] });
  await openPull(scene, 'Not ready', { reviewers: ['owner'], draft: true });
  repository.addIssue({ title: 'Which database?', assignees: [] });
  repository.notify({ reason: 'assign', title: 'Round the cents', subject: '/issues/1' });
  repository.notify({ reason: 'review_requested', title: 'Tidy the parser', subject: '/pulls/2' });
  repository.notify({ reason: 'mention', title: 'Which database?', subject: '/issues/4' });

  expect(outline(await scene.run())).toEqual([
    ['Reviews waiting for you', 'team/app#2 Tidy the parser'],
    ['To-dos', 'team/app#4 Which database?'],
    ['Assigned issues', 'team/app#1 Round the cents'],
  ]);
  expect([...scene.asked, ...writes(scene)]).toEqual([]);
});

test('stale work lists idle issues, pull requests and reviews', async () => {
  const scene = await loopOnGitHub('stale-work');
  const idle = [
    scene.repository.addIssue({ title: 'Round the cents' }),
    await openPull(scene, 'Add yen', { author: 'owner', assignees: ['owner'] }),
    await openPull(scene, 'Tidy the parser', { reviewers: ['owner'] }),
  ];
  for (const one of idle) one.updatedAt = instant(Date.now() - 20 * DAY);
  scene.repository.addIssue({ title: 'Filed today' });

  expect(outline(await scene.run())).toEqual([
    ['Reviews waiting for you', 'team/app#3 Tidy the parser'],
    ['Your idle merge requests', 'team/app#2 Add yen'],
    ['Your idle issues', 'team/app#1 Round the cents'],
  ]);
  expect([...scene.asked, ...writes(scene)]).toEqual([]);
});

test('release notes cite the merged and the squashed pull requests since the baseline', async () => {
  const scene = await loopOnGitHub('release-notes', { settings: { projects: [{ project: 'team/app' }] } });
  const { repository } = scene;
  await (await openPull(scene, 'Old news')).merge();
  await repository.git('tag', 'v1.0.0', 'main');
  expect((await scene.run()).items).toEqual([]);

  const shares = await openPull(scene, 'Split by shares');
  await shares.merge();
  await (await openPull(scene, 'Add yen')).merge({ squash: true });
  await repository.git('tag', 'v1.1.0', 'main');
  scene.answer = { summary: 'More.', entries: [{ section: 'added', text: 'Shares.', sources: ['m1'] }] };
  const run = await scene.run();

  expect(outline(run)).toEqual([
    ['New features', 'Shares.'],
    ['Also merged', 'Add yen'],
  ]);
  expect(run.items[0].briefing.sections[0].lines[0]).toMatchObject({ url: shares.url, detail: 'team/app#2' });
  expect((await scene.run()).items).toEqual([]);
  expect(writes(scene)).toEqual([]);
});
