import type { RepositoryRef } from '../../core/bots/requests.ts';
import { fail } from '../../core/problem.ts';
import { ProjectSettings } from '../../core/project-settings.ts';
import { fetchTarget, openProject, type OpenProject, type Target } from '../runtime/projects.ts';
import { openBareClone, type BareClone } from '../workspace/git/bare-clone.ts';
import type { Kit } from './kit.ts';

/** A listed repository at the head of its default branch. There is no checkout, so no path leads out of it. */
export interface OpenRepository extends Target {
  readonly project: OpenProject;
  readonly clone: BareClone;
}

export interface Shelf {
  readonly names: readonly string[];
  find(name: string): RepositoryRef;
  /** Fetches it the first time. */
  open(name: string): Promise<OpenRepository>;
}

export function shelfOf({ turn: { job }, conversation: { repositories } }: Kit): Shelf {
  const isShared = (project: string): boolean =>
    repositories.filter((one) => one.project === project).length > 1;
  const listed = new Map(
    repositories.map((one) => [
      one.project && isShared(one.project) ? `${one.account}:${one.project}` : one.project || one.account,
      one,
    ]),
  );
  const opened = new Map<string, Promise<OpenRepository>>();
  const names = [...listed.keys()];
  const find = (name: string): RepositoryRef =>
    listed.get(name) ?? fail('refused', `You can read only these repositories: ${names.join(', ')}.`);

  async function fetch({ account, project: name }: RepositoryRef): Promise<OpenRepository> {
    const project = await openProject(job, account, ProjectSettings.parse({ project: name }));
    const target = await fetchTarget(job, project);
    return { ...target, project, clone: await openBareClone(job, target.repository.id) };
  }

  return {
    names,
    find,
    open(name) {
      const result = opened.get(name) ?? fetch(find(name));
      opened.set(name, result);
      result.catch(() => opened.delete(name));
      return result;
    },
  };
}
