import { ProblemError } from '../../../../core/problem.ts';
import { SOURCES } from '../../../../core/loops/custom/sources.ts';
import { accountsWith } from '../../../runtime/accounts.ts';
import { findProjects, type FoundProject } from '../../../runtime/named-projects.ts';
import type { Scene } from '../subject.ts';

/**
 * The projects of this account that items may come from, or undefined for all. A loop that works in a
 * repository takes no other repository's items, whose words could otherwise end up in its commits.
 */
export async function projectsInScope(
  { turn, settings, project }: Scene,
  account: string,
): Promise<FoundProject[] | undefined> {
  const named =
    settings.inProjects.length > 0 ? await namedOn({ turn, settings, project }, account) : undefined;
  if (!project || !accountsWith(turn, 'code').includes(account)) return named;
  const { code, settings: own } = project;
  const isMeant = code.account === account && (!named || named.some(({ id }) => id === code.id));
  return isMeant ? [{ ...code, defaultBranch: own.target || code.defaultBranch }] : [];
}

export function isInScope(projects: readonly FoundProject[] | undefined, id: string): boolean {
  return projects?.some((project) => project.id === id) ?? true;
}

async function namedOn({ turn, settings }: Scene, account: string): Promise<FoundProject[]> {
  const accounts = accountsWith(turn, SOURCES[settings.source].capability ?? 'code');
  const { projects, problems } = await findProjects(turn.job, accounts, settings.inProjects);
  const problem = problems.find((one) => !one.account || one.account === account);
  if (problem) throw new ProblemError(problem);
  return projects.filter((project) => project.account === account);
}
