import { z } from 'zod';
import type { ChangeRequest } from '../../../../core/capabilities/changes.ts';
import { t } from '../../../../core/i18n/index.ts';
import type { Item } from '../../../../core/runs.ts';
import { clip } from '../../../../core/text/plain.ts';
import { jobPart, readFailedJobs } from '../../../runtime/ci-log/jobs.ts';
import { isCutShort, readDiff } from '../../mr-review/reading.ts';
import { whole, type Reader, type Scene, type Sighting } from '../subject.ts';
import { isInScope, projectsInScope } from './scope.ts';

const LONGEST_DESCRIPTION = 20_000;

export const readChanges: Reader = async (scene, account) => {
  const changes = await scene.turn.job.capability(account, 'changes');
  const projects = await projectsInScope(scene, account);
  const listed = await (scene.settings.whose === 'mine' ? changes.authored() : changes.toReview());
  // A loop that answered its own changes with changes would never come to rest.
  return listed
    .filter(({ origin, project }) => origin === 'person' && isInScope(projects, project))
    .map((change) => ({ item: itemOf(account, change), open: () => openChange(scene, account, change) }));
};

function itemOf(account: string, { project, change, head, reference, title, url }: ChangeRequest): Item {
  return {
    key: `change/${account}/${project}!${change}`,
    revision: head,
    reference,
    title,
    url,
    confidential: false,
  };
}

async function openChange(
  { turn }: Scene,
  account: string,
  listed: ChangeRequest,
): ReturnType<Sighting['open']> {
  const changes = await turn.job.capability(account, 'changes');
  const ref = { project: listed.project, change: listed.change };
  const change = await changes.change(ref);
  if (change.state !== 'open') return { skip: t('It is closed.') };
  const diff = await changes.diff(ref);
  const reading = readDiff(diff, []);
  const { title, author, target, draft } = change;
  const description = clip(change.description, LONGEST_DESCRIPTION);
  const heading = { title, author, target, draft, description, diffIsCutShort: isCutShort(reading) };
  const { range } = diff;
  return {
    item: itemOf(account, { ...change, head: range.head }),
    text: `${JSON.stringify(heading)}\n\n${reading.text}`,
    destination: {
      kind: 'change',
      account,
      ref,
      range,
      precondition: { kind: 'change-unchanged', account, ...ref, head: range.head },
    },
  };
}

export const readPipelines: Reader = async (scene, account) => {
  const { job } = scene.turn;
  const ci = await job.capability(account, 'ci');
  const sightings: Sighting[] = [];
  for (const { id, path, defaultBranch: branch = 'main' } of (await projectsInScope(scene, account)) ?? []) {
    for (const pipeline of await ci.latest(id, { branch })) {
      if (pipeline.status !== 'failed') continue;
      const { name = '', commit, url } = pipeline;
      const key = `pipeline/${account}/${id}/${branch}/${name}`;
      const title = name || t('Failed pipeline');
      // By commit, so that running the same pipeline again costs nothing.
      const item = { key, revision: commit, reference: `${path}:${branch}`, title, url, confidential: false };
      sightings.push({
        item,
        async open() {
          const { read } = await readFailedJobs(job, account, pipeline);
          const logs = read.map((failed) => jobPart(failed).text);
          return {
            item,
            text: [`CI failed on ${branch} at ${commit}.`, ...logs].join('\n\n'),
            failedCommit: commit,
          };
        },
      });
    }
  }
  return sightings;
};

/** The first sight of a project only sets a baseline. */
export const readTags: Reader = async (scene, account) => {
  const { turn } = scene;
  const tags = await turn.job.capability(account, 'tags');
  const sightings: Sighting[] = [];
  for (const { id, path } of (await projectsInScope(scene, account)) ?? []) {
    const listed = await tags.list(id);
    const note = `first-tags/${account}/${id}`;
    const recalled = await turn.recall(note, z.array(z.string()));
    const old = new Set(recalled ?? listed.map(({ name }) => name));
    if (!recalled) await turn.remember(note, [...old]);
    for (const tag of listed.filter(({ name }) => !old.has(name))) {
      const { name, url } = tag;
      const item = { key: `tag/${account}/${id}/${name}`, revision: '1', reference: path, title: name, url };
      sightings.push(
        whole({ item: { ...item, confidential: false }, text: JSON.stringify({ project: path, tag }) }),
      );
    }
  }
  return sightings;
};
