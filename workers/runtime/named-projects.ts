import type { Project } from '../../core/capabilities/issues.ts';
import { toProblem, type Problem } from '../../core/problem.ts';
import type { Job } from './job.ts';

export interface FoundProject extends Project {
  readonly account: string;
}

/** Looks for each name on every account. That one account lacks a project is no problem if another has it. */
export async function findProjects(
  job: Job,
  accounts: readonly string[],
  names: readonly string[],
): Promise<{ projects: FoundProject[]; problems: Problem[] }> {
  const projects = new Map<string, FoundProject>();
  const problems: Problem[] = [];
  for (const name of names) {
    const failures: Problem[] = [];
    for (const account of accounts) {
      try {
        const project = await (await job.capability(account, 'issues')).project(name);
        projects.set(`${account}/${project.id}`, { ...project, account });
      } catch (error) {
        failures.push(toProblem(error));
      }
    }
    const trouble = failures.find(({ kind }) => kind !== 'not-found' && kind !== 'invalid');
    const problem = trouble ?? (failures.length === accounts.length ? failures[0] : undefined);
    if (problem) problems.push(problem);
  }
  return { projects: [...projects.values()], problems };
}
