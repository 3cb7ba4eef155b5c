import { hasPassed } from '../../core/evidence.ts';
import { workplaceOf } from '../../core/goals/settings.ts';
import type { StepResult } from '../../core/goals/steps.ts';
import { keepCommit } from '../workspace/git/commit.ts';
import { mergedTree } from '../workspace/git/merge.ts';
import { withBench, type Errand } from './bench.ts';
import { authorAt, type Site } from './site.ts';

type Looked = Extract<StepResult, { did: 'look' }>;

/** Whether what a todo waits for has come about. No model is asked, and a command runs only in the sandbox. */
export async function look(errand: Errand): Promise<Looked> {
  const { site, assignment } = errand;
  const condition = assignment.todo.waitsFor;
  if (condition?.kind === 'command') {
    const results = await withBench(errand, ({ workspace }) =>
      workspace.check(assignment.base, [condition.command]),
    );
    return { did: 'look', isMet: results.every(hasPassed) };
  }
  if (condition?.kind !== 'merge') return { did: 'look', isMet: false };
  const state = await stateOf(site, condition.change);
  if (state === 'merged') return { did: 'look', isMet: true, moved: await catchUp(site, assignment.base) };
  return { did: 'look', isMet: false, merge: state === 'open' ? undefined : state };
}

async function stateOf(
  { codeHost, origin, branch }: Site,
  change: string,
): Promise<'open' | 'merged' | NonNullable<Looked['merge']>> {
  const isAddress = /^https?:\/\//.test(change);
  const found = isAddress
    ? await codeHost?.changeAt?.(change)
    : await codeHost?.changeFrom(origin.project, change || branch);
  if (!found) return codeHost && !isAddress ? 'unopened' : 'never';
  return found.state === 'closed' ? 'never' : found.state;
}

/** The todo waited in order to build on the merge, so the target's new commits come in, unless they conflict. */
async function catchUp(site: Site, head: string): Promise<Looked['moved']> {
  const { job, repository, clone, origin, settings } = site;
  await repository.fetch(origin.target);
  const base = await repository.head(origin.target);
  if (!base || base === origin.base) return undefined;
  await clone.keep(base);
  if (await repository.contains(base, head)) return { base };
  const tree = await mergedTree(clone, head, base);
  if (!tree) return undefined;
  const plan = {
    tree,
    base: head,
    merged: base,
    message: `Merge ${origin.target}`,
    author: await authorAt(site),
  };
  return { base, head: await keepCommit(job, clone, plan, workplaceOf(settings)) };
}
