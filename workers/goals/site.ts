import { join } from 'node:path';
import type { CodeHost } from '../../core/capabilities/code.ts';
import type { Origin } from '../../core/goals/goal.ts';
import { workplaceOf } from '../../core/goals/settings.ts';
import type { GoalBrief } from '../../core/goals/steps.ts';
import type { Job } from '../runtime/job.ts';
import { fetchTarget, openProject, repositoryOf } from '../runtime/projects.ts';
import { removeFolder } from '../workspace/folders.ts';
import { openBareClone, type BareClone } from '../workspace/git/bare-clone.ts';
import { checkOut } from '../workspace/git/checkout.ts';
import { authorOf, LOOP_X, type CommitPlan } from '../workspace/git/commit.ts';
import { importFolder } from '../workspace/plain-folder.ts';
import { openRepository } from '../workspace/repository.ts';
import type { Repository } from '../workspace/types.ts';

/** Where a goal works: a repository behind an account, or Loop X's copy of a plain folder. */
export interface Site extends GoalBrief {
  readonly job: Job;
  readonly origin: Origin;
  readonly repository: Repository;
  readonly clone: BareClone;
  readonly codeHost: CodeHost | undefined;
}

const FOLDER_BRANCH = 'main';

export async function openSite(job: Job, brief: GoalBrief): Promise<Site> {
  const { account, settings, branch } = brief;
  const origin = brief.origin ?? (await job.host('goal.pin', await findOrigin(job, brief)));
  const repository = account
    ? await repositoryOf(job, account, origin.project)
    : await openRepository(job, { account: '', project: branch }, { url: settings.repo });
  const codeHost = account ? await job.capability(account, 'code') : undefined;
  return { ...brief, job, origin, repository, codeHost, clone: await openBareClone(job, repository.id) };
}

async function findOrigin(job: Job, { account, settings, branch }: GoalBrief): Promise<Origin> {
  if (account) {
    const project = await openProject(job, account, workplaceOf(settings));
    const target = await fetchTarget(job, project);
    await (await openBareClone(job, target.repository.id)).keep(target.commit);
    return { project: project.id, target: target.branch, base: target.commit };
  }
  const clone = await openBareClone(job, { account: '', project: branch });
  const base = await importFolder(job, clone, settings.repo, FOLDER_BRANCH);
  return { project: branch, target: FOLDER_BRANCH, base };
}

export async function authorAt({ settings, codeHost }: Site): Promise<CommitPlan['author']> {
  return authorOf(workplaceOf(settings)) ?? (await codeHost?.author()) ?? LOOP_X;
}

export async function hasOpenChange({ codeHost, origin, branch }: Site): Promise<boolean> {
  return (await codeHost?.changeFrom(origin.project, branch))?.state === 'open';
}

/** A checkout that outlives the job, below the goal's own folder. It replaces any that is there. */
export async function checkOutAt(site: Site, name: string, commit: string): Promise<string> {
  const { job, clone, repository, branch } = site;
  const tree = pathAt(site, name);
  await removeFolder(tree);
  await checkOut(job, clone, tree, { remote: repository.remote, commit, branch });
  return tree;
}

export function pathAt({ job, id }: Site, name: string): string {
  return join(job.dataFolder, 'goals', id, name);
}
