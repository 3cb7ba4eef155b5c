import type { ChangeRequest } from '../../../core/capabilities/changes.ts';
import { toProblem, type Problem } from '../../../core/problem.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import type { Turn } from '../../runtime/loop.ts';
import { findProjects, type FoundProject } from '../../runtime/named-projects.ts';
import type { CiDoctorSettings } from './manifest.ts';

const MOST_UNNAMED = 20;

/** A branch whose CI is watched: a project's default branch, or that of one of the owner's changes. */
export interface Place {
  readonly project: FoundProject;
  readonly branch: string;
  readonly change?: ChangeRequest;
}

export async function findPlaces(
  turn: Turn,
  settings: CiDoctorSettings,
): Promise<{ places: Place[]; problems: Problem[] }> {
  const accounts = accountsWith(turn, 'ci');
  const { projects, problems } = await findProjects(turn.job, accounts, settings.projects);
  const places: Place[] = [];
  for (const account of accounts) {
    const named = projects.filter((project) => project.account === account);
    if (settings.projects.length > 0 && named.length === 0) continue;
    try {
      places.push(...(await placesOn(turn, settings, account, named)));
    } catch (error) {
      problems.push(toProblem(error));
    }
  }
  return { places, problems };
}

async function placesOn(
  { job }: Turn,
  settings: CiDoctorSettings,
  account: string,
  named: readonly FoundProject[],
): Promise<Place[]> {
  const authored = settings.ownChanges ? await (await job.capability(account, 'changes')).authored() : [];
  // The loop that opened a change looks after it.
  const changes = authored.filter(({ origin }) => origin === 'person');
  const projects = [...named];
  if (named.length === 0) {
    const host = await job.capability(account, 'issues');
    const active = (await host.projects()).slice(0, MOST_UNNAMED);
    for (const id of new Set(changes.map(({ project }) => project))) {
      if (!active.some((project) => project.id === id)) active.push(await host.project(id));
    }
    projects.push(...active.map((project) => ({ ...project, account })));
  }
  return projects.flatMap((project) => [
    ...(settings.defaultBranches && project.defaultBranch
      ? [{ project, branch: project.defaultBranch }]
      : []),
    ...changes
      .filter((change) => change.project === project.id)
      .map((change) => ({ project, branch: change.branch, change })),
  ]);
}
