import type { CodeHost, RegistryCredential } from '../../core/capabilities/code.ts';
import type { IssueTracker, Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ProjectSettings } from '../../core/project-settings.ts';
import type { Repository } from '../workspace/types.ts';
import type { Job } from './job.ts';

/** A project of the owner's settings, found on its account. Its own `id` and `path` are the tracker's. */
export interface OpenProject extends Project {
  readonly account: string;
  readonly settings: ProjectSettings;
  readonly tracker: IssueTracker;
  readonly codeHost: CodeHost;
  /** Where its code is, on `codeHost`. */
  readonly code: Project & { readonly account: string };
  /** The issues are not the repository's own, so a number or a key means nothing to the code host. */
  readonly isPaired: boolean;
}

export async function openProject(
  job: Job,
  account: string,
  settings: ProjectSettings,
): Promise<OpenProject> {
  const tracker = await job.capability(account, 'issues');
  const host = settings.repositoryAccount || account;
  const codeHost = await job.capability(host, 'code');
  const project = await tracker.project(settings.project);
  const repository =
    settings.repository || host !== account
      ? await (await job.capability(host, 'issues')).project(settings.repository)
      : project;
  const isPaired = host !== account || repository.id !== project.id;
  return {
    ...project,
    account,
    settings,
    tracker,
    codeHost,
    code: { ...repository, account: host },
    isPaired,
  };
}

export async function repositoryOf(job: Job, account: string, project: string): Promise<Repository> {
  const { openRepository } = await import('../workspace/repository.ts');
  const codeHost = await job.capability(account, 'code');
  return openRepository(job, { account, project }, await codeHost.remote(project));
}

export interface Target {
  readonly repository: Repository;
  readonly branch: string;
  readonly commit: string;
}

/** Brings Loop X's clone up to date and finds the branch that changes are proposed to. */
export async function fetchTarget(job: Job, { code: project, settings }: OpenProject): Promise<Target> {
  const repository = await repositoryOf(job, project.account, project.id);
  const branch = settings.target || project.defaultBranch || 'main';
  await repository.fetch(branch);
  const commit = await repository.head(branch);
  if (!commit) {
    fail('project', t('{{project}} has no branch named {{branch}}.', { project: project.path, branch }), {
      fix: t('Set the project’s target branch in the loop’s settings.'),
    });
  }
  return { repository, branch, commit };
}

export function registriesOf(job: Job, { registries }: ProjectSettings): Promise<RegistryCredential[]> {
  return Promise.all(registries.map(async (id) => (await job.capability(id, 'registry'))()));
}
