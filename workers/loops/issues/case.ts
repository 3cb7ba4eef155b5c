import type { Change } from '../../../core/capabilities/code.ts';
import type { Issue, IssueComment, IssueRef } from '../../../core/capabilities/issues.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Item, Outcome } from '../../../core/runs.ts';
import type { WorkRequest } from '../../../core/work-request.ts';
import { changesForIssue } from '../../runtime/issue-changes.ts';
import { issueRevision } from '../../runtime/issue-revision.ts';
import type { Turn } from '../../runtime/loop.ts';
import type { OpenProject } from '../../runtime/projects.ts';
import { ticketBranch } from './branch.ts';
import type { IssuesSettings } from './manifest.ts';

interface Surroundings {
  readonly turn: Turn;
  readonly settings: IssuesSettings;
  readonly project: OpenProject;
}

/** One issue as it stands when its turn comes. */
export interface Case extends Surroundings {
  readonly item: Item;
  readonly issue: Issue;
  /** Set when `issue` only stands for a request, and so is in no tracker. */
  readonly request?: WorkRequest;
  /** Set when `issue` only stands for one of the loop's own open changes. */
  readonly isFollowUp?: boolean;
  readonly comments: readonly IssueComment[];
  /** The latest word is an internal note. Only then does the agent read such notes, and it replies in one. */
  readonly internal: boolean;
  /** Loop X's earlier changes for this issue. */
  readonly changes: readonly Change[];
  readonly history: readonly { outcome: Outcome; summary: string }[];
}

export async function openCase(
  around: Surroundings,
  key: string,
  ref: IssueRef,
): Promise<Case | { skip: string }> {
  const { turn, settings, project } = around;
  const issue = await project.tracker.issue(ref);
  if (!issue.open) return { skip: t('It is closed.') };
  const changes = await changesOf(project, issue);
  const theirs = changes.find(({ origin, state }) => origin === 'person' && state === 'open');
  if (theirs) return { skip: t('Someone’s {{change}} is open for it.', { change: theirs.reference }) };

  const comments = await project.tracker.comments(ref);
  const own = changes.filter(({ origin }) => origin === 'loopx');
  const history = (await turn.job.host('item.history', { key })).filter(
    ({ outcome }) => outcome !== 'waiting' && outcome !== 'failed',
  );
  if (!turn.only) {
    const why = whyExcluded(issue, settings);
    if (why) return { skip: why };
    const assigned = await project.tracker.assigned(project);
    if (!isMeantFor(project, issue) || !assigned.some((each) => each.issue === issue.issue))
      return { skip: t('It is no longer yours to work on here.') };
    // Another loop, or an earlier install, has had the last word; this ledger knows nothing of it.
    const lastWord = comments.findLast(({ origin }) => origin !== 'bot')?.origin;
    const isTaken = lastWord === 'loopx' || own.some(({ state }) => state !== 'closed');
    if (history.length === 0 && isTaken) return { skip: t('Loop X has dealt with it already.') };
  }

  const internal = comments.findLast(({ origin }) => origin === 'person')?.internal ?? false;
  const { reference, title, url } = issue;
  const revision = issueRevision(issue, comments);
  const item = { key, revision, reference, title, url, confidential: issue.confidential || internal };
  return { ...around, item, issue, comments, internal, changes: own, history };
}

async function changesOf({ codeHost, code, isPaired }: OpenProject, issue: Issue): Promise<Change[]> {
  if (!isPaired) return changesForIssue(codeHost, issue);
  const citing = await changesForIssue(codeHost, issue, code.id);
  // Loop X knows its own by the branch, whatever has become of the title.
  const own = await codeHost.changeFrom(code.id, ticketBranch(issue));
  return [...(own ? [own] : []), ...citing.filter(({ origin }) => origin === 'person')];
}

export function isMeantFor({ settings }: OpenProject, issue: Issue): boolean {
  return settings.label === '' || hasLabel(issue, settings.label);
}

function hasLabel({ labels }: Pick<Issue, 'labels'>, wanted: string): boolean {
  return labels.some((label) => label.toLowerCase() === wanted.toLowerCase());
}

export function whyExcluded(
  issue: Pick<Issue, 'labels'>,
  { excludeLabels, onlyLabel }: Pick<IssuesSettings, 'excludeLabels' | 'onlyLabel'>,
): string | undefined {
  const has = (wanted: string): boolean => hasLabel(issue, wanted);
  const excluded = excludeLabels.find(has);
  if (excluded) return t('It has the label {{label}}.', { label: excluded });
  if (onlyLabel && !has(onlyLabel)) return t('It lacks the label {{label}}.', { label: onlyLabel });
  return undefined;
}
