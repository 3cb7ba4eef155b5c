import { z } from 'zod';
import type { Issue } from '../../../../core/capabilities/issues.ts';
import { t } from '../../../../core/i18n/index.ts';
import type { Item } from '../../../../core/runs.ts';
import { clip } from '../../../../core/text/plain.ts';
import { changesForIssue } from '../../../runtime/issue-changes.ts';
import { issueRevision } from '../../../runtime/issue-revision.ts';
import { whyExcluded } from '../../issues/case.ts';
import type { Reader, Scene, Sighting } from '../subject.ts';
import { isInScope, projectsInScope } from './scope.ts';

const LONGEST_BODY = 50_000;
const LONGEST_COMMENT = 3000;
const MOST_COMMENTS = 30;

/** The revision of each version that was seen, so that an untouched issue costs no further request. */
const Seen = z.record(z.string(), z.string());

export const readIssues: Reader = async (scene, account) => {
  const { turn, settings } = scene;
  const tracker = await turn.job.capability(account, 'issues');
  const projects = await projectsInScope(scene, account);
  const labels = { onlyLabel: settings.withLabel, excludeLabels: ['loop:skip'] };
  const issues = (await tracker.allAssigned()).filter(
    (issue) => isInScope(projects, issue.project) && !whyExcluded(issue, labels),
  );
  const before = (await turn.recall(`seen/${account}`, Seen)) ?? {};
  const seen: z.infer<typeof Seen> = {};
  const sightings: Sighting[] = [];
  for (const issue of issues) {
    const version = `${issue.project}#${issue.issue} ${issue.version}`;
    const revision = before[version] ?? issueRevision(issue, await tracker.comments(issue));
    seen[version] = revision;
    sightings.push({ item: itemOf(account, issue, revision), open: () => open(scene, account, issue) });
  }
  await turn.remember(`seen/${account}`, seen);
  return sightings;
};

function itemOf(
  account: string,
  { project, issue, reference, title, url, confidential }: Issue,
  revision: string,
): Item {
  return { key: `issue/${account}/${project}#${issue}`, revision, reference, title, url, confidential };
}

async function open({ turn, settings }: Scene, account: string, listed: Issue): ReturnType<Sighting['open']> {
  const tracker = await turn.job.capability(account, 'issues');
  const ref = { project: listed.project, issue: listed.issue };
  const issue = await tracker.issue(ref);
  if (!issue.open) return { skip: t('It is closed.') };
  const { code } = await turn.job.connection(account);
  const writes = settings.comment || settings.openChange || settings.issueLabels.length > 0;
  // No write goes out to an issue that a person has taken up, so no model is spent on one.
  const changes = writes && code ? await changesForIssue(code, issue) : [];
  const theirs = changes.find(({ origin, state }) => origin === 'person' && state === 'open');
  if (theirs) return { skip: t('Someone’s {{change}} is open for it.', { change: theirs.reference }) };

  const comments = await tracker.comments(ref);
  const item = itemOf(account, issue, issueRevision(issue, comments));
  const { title, author, labels, confidential } = issue;
  // What comes of the item may be public, so the members' own notes are never read.
  const thread = comments
    .filter(({ internal }) => !internal)
    .slice(-MOST_COMMENTS)
    .map(({ origin, author: name, body }) => ({
      from: origin === 'loopx' ? 'Loop X (you, earlier)' : name,
      body: clip(body, LONGEST_COMMENT),
    }));
  const { revision } = item;
  return {
    item,
    text: JSON.stringify({ title, author, labels, body: clip(issue.body, LONGEST_BODY), comments: thread }),
    destination: {
      kind: 'issue',
      account,
      ref,
      precondition: { kind: 'issue-unchanged', account, ...ref, revision, confidential, assigned: true },
    },
  };
}
