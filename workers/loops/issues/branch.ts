import { shortHash } from '../../../connectors/short-hash.ts';
import type { Change } from '../../../core/capabilities/code.ts';
import type { Issue, IssueRef } from '../../../core/capabilities/issues.ts';
import type { Item } from '../../../core/runs.ts';
import type { WorkRequest } from '../../../core/work-request.ts';
import type { OpenProject, Target } from '../../runtime/projects.ts';
import type { DraftMerge } from '../../workspace/types.ts';

const HASH_LENGTH = 6;

export interface Start {
  readonly branch: string;
  readonly base: string;
  /** Loop X's open change on that branch, which new work extends. */
  readonly open?: Change;
  /** Loop X's change for this issue that was merged or closed. */
  readonly ended?: Change;
  /** Set when `base` is a draft of merging the target into the branch. */
  readonly merge?: DraftMerge | undefined;
}

interface Subject {
  readonly project: OpenProject;
  readonly issue: Issue;
  readonly item: Item;
  readonly request?: WorkRequest;
  readonly changes: readonly Change[];
}

/** An open change is extended from its present head, so whatever people pushed to it survives. */
export async function chooseStart(
  { project, issue, item, request, changes }: Subject,
  target: Target,
): Promise<Start> {
  const known = [...changes];
  const ofIssue = project.isPaired ? ticketBranch(issue) : branchName(issue, item.confidential);
  const stem = request ? requestBranch(request) : ofIssue;
  let branch = stem;
  for (let suffix = 2; ; suffix++) {
    const change = await project.codeHost.changeFrom(project.code.id, branch);
    if (!change && !(await target.repository.head(branch))) break;
    if (change?.origin === 'loopx') known.push(change);
    branch = `${stem}-${suffix}`;
  }

  const open = known.find(({ state }) => state === 'open');
  const head = open && (await target.repository.head(open.branch));
  if (open && head) return { branch: open.branch, base: head, open };
  return { branch, base: target.commit, ended: known[0] };
}

export function branchName({ issue, title }: Pick<Issue, 'issue' | 'title'>, confidential: boolean): string {
  if (/^\d+$/.test(issue)) return `loop/${issue}-${(!confidential && slug(title)) || 'issue'}`;
  // A file's name can give away as much as a title, and two names can share a slug.
  return `loop/${(!confidential && slug(issue.replace(/\.md$/i, ''))) || 'issue'}-${shortHash(issue, HASH_LENGTH)}`;
}

/**
 * For an issue that is kept elsewhere. The name is all that ties the change to it, so nothing that can be
 * edited is part of it. A key such as ENG-7 is, since trackers link branches by it. A bare number is not,
 * since it would pass for one of the code host's issues.
 */
export function ticketBranch({ project, issue }: IssueRef): string {
  const name = /^[a-z]\w*-\d+$/i.test(issue) ? slug(issue) : 'issue';
  return `loop/${name}-${shortHash(`${project}/${issue}`, HASH_LENGTH)}`;
}

/** It starts with no number, which a code host would take for one of its issues. */
export function requestBranch({ key, title, confidential }: WorkRequest): string {
  return `loop/${(!confidential && slug(title.replace(/^[^a-z]+/i, ''))) || 'request'}-${shortHash(key, HASH_LENGTH)}`;
}

function slug(text: string): string {
  const ascii = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = ascii.match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 6).join('-').slice(0, 48).replace(/-$/, '');
}
