import { instant } from '../../../core/basics.ts';
import type { Issue } from '../../../core/capabilities/issues.ts';
import type { Proposal } from '../../../core/effects.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import { accountsOfProject } from '../../../core/project-accounts.ts';
import type { ProjectSettings } from '../../../core/project-settings.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { entriesFor, type WorkRequest } from '../../../core/work-request.ts';
import { offersOf } from '../../runtime/accounts.ts';
import type { Desk, Lead, Turn } from '../../runtime/loop.ts';
import { fetchTarget, openProject, type OpenProject } from '../../runtime/projects.ts';
import { requestBranch } from './branch.ts';
import type { Case } from './case.ts';
import type { IssuesSettings } from './manifest.ts';

/** A request is worked and verified as an issue is, and no tracker hears of it. */
export async function requestLead(turn: Turn, settings: IssuesSettings, request: WorkRequest): Promise<Lead> {
  const project = await repositoryFor(turn, settings, request);
  const earlier = await project.codeHost.changeFrom(project.id, requestBranch(request));
  // A run that resumes after its one item would find its own change.
  if (earlier?.state === 'open' && !turn.finished) {
    fail('conflict', t('{{change}} is open for this already.', { change: earlier.reference }), {
      fix: t('Comment on it to ask for more, or close it and ask again.'),
    });
  }
  const source = `${project.account}/${project.id}`;
  const key = `${source}?${request.key}`;
  const { title, origin, confidential = false } = request;
  const item = { key, revision: 'asked', ...origin, title, confidential };
  const found: Case = {
    turn,
    settings,
    project,
    item,
    request,
    issue: asIssue(project, request),
    comments: [],
    internal: false,
    changes: [],
    history: await turn.job.host('item.history', { key }),
  };
  return { ...item, source, open: async () => ({ item, work: (desk) => work(found, request, desk) }) };
}

/** Opens only the code's side of a project, with this target in place of its own. */
export function openCodeSide(turn: Turn, entry: ProjectSettings, target: string): Promise<OpenProject> {
  const { account, repositoryAccount } = accountsOfProject(entry, offersOf(turn));
  return openProject(turn.job, repositoryAccount, {
    ...entry,
    project: entry.repository || (account === repositoryAccount ? entry.project : ''),
    repository: '',
    repositoryAccount,
    target,
  });
}

async function repositoryFor(
  turn: Turn,
  { projects }: IssuesSettings,
  request: WorkRequest,
): Promise<OpenProject> {
  const { url, path } = request.project;
  for (const entry of entriesFor(projects, request)) {
    const project = await openCodeSide(turn, entry, request.target ?? entry.target);
    if (!url || project.url === url) return project;
  }
  return fail('not-found', t('This loop does not cover {{project}}.', { project: url ?? path }), {
    fix: t('Add the project, with its test command, to such a loop. Then ask again.'),
  });
}

function asIssue(
  project: OpenProject,
  { key, title, text, origin, confidential = false }: WorkRequest,
): Issue {
  const now = instant(Date.now());
  const standing = { open: true, labels: [], createdAt: now, updatedAt: now, version: '' };
  return {
    ...standing,
    ...origin,
    project: project.id,
    issue: key,
    title,
    body: text,
    author: origin.reference,
    confidential,
  };
}

async function work(found: Case, { failedCommit }: WorkRequest, desk: Desk): Promise<ItemReport> {
  if (failedCommit) await requireCommit(found, failedCommit);
  const report = await (await import('./work.ts')).workOn(found, desk);
  return { ...report, precondition: undefined, proposals: report.proposals?.flatMap(forCodeHost) };
}

/** A fork's branch may share its name with one of the project's, which is then the wrong one to mend. */
async function requireCommit({ turn, project }: Case, wanted: string): Promise<void> {
  const { repository, branch, commit } = await fetchTarget(turn.job, project);
  if (await repository.contains(commit, wanted)) return;
  fail('conflict', t('{{branch}} does not hold the commit that failed.', { branch }), {
    fix: t('It was rewritten since, or the change comes from a fork. Hand over a newer diagnosis.'),
  });
}

/** There is no issue to comment on, to label or to close. */
function forCodeHost(proposal: Proposal): Proposal[] {
  const { effect } = proposal;
  if (effect.kind === 'change.open') return [{ ...proposal, effect: { ...effect, resolves: undefined } }];
  return effect.kind === 'branch.push' ? [proposal] : [];
}
