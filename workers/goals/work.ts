import type { Hold } from '../../core/evidence.ts';
import { OBJECTIVE, type HandIn } from '../../core/goals/goal.ts';
import { lentName } from '../../core/goals/leases.ts';
import { Notes } from '../../core/goals/proposals.ts';
import type { StepResult } from '../../core/goals/steps.ts';
import { toProblem } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import { exists, removeFolder } from '../workspace/folders.ts';
import { askAgent } from './agents.ts';
import { setUp, type Bench } from './bench.ts';
import { runRunner } from './runner.ts';
import { authorAt, hasOpenChange, pathAt } from './site.ts';
import { commitMessage, verify } from './verify.ts';

/** A gate can grant a protected path or a changed test. It cannot grant these. */
const NEVER_ALLOWED: ReadonlySet<Hold['kind']> = new Set(['secret', 'tampering', 'oversized']);

export async function plan(bench: Bench): Promise<StepResult> {
  await setUp(bench);
  try {
    return { did: 'plan', notes: await askAgent(bench), why: '' };
  } catch (error) {
    return { did: 'plan', why: agentsOwnFault(error) };
  }
}

/** Has the todo worked on, unless that has happened already, and commits what there is. */
export async function produce(bench: Bench): Promise<HandIn> {
  const { site, workspace, assignment } = bench;
  const { step, handIn, client, fence } = assignment;
  if (step === 'accept') return { notes: Notes.parse({}), holds: [] };
  if (handIn?.commit) return handIn;

  const author = await authorAt(site);
  await workspace.proveSigning(author);
  const notes = handIn?.notes ?? (await takeTurn(bench));
  const lent = client === undefined ? undefined : pathAt(site, lentName(fence));
  const isGone = lent !== undefined && !(await exists(lent));
  const candidate = isGone ? undefined : await workspace.commit(commitMessage(bench), author, lent);
  const holds = candidate?.holds.filter(({ kind }) => NEVER_ALLOWED.has(kind)) ?? [];
  const work = { notes, commit: candidate?.commit, holds };
  if (candidate) await site.job.host('goal.handIn', { fence, work });
  if (lent) await removeFolder(lent);
  return work;
}

export async function examine(bench: Bench, { notes, commit, holds }: HandIn): Promise<StepResult> {
  const { site, assignment } = bench;
  const isObjective = assignment.todo.id === OBJECTIVE;
  // The objective needs no change of its own where the todos have made one.
  const isMade = isObjective && assignment.base !== site.origin.base && !notes.gate;
  const subject = commit ?? (isMade ? assignment.base : undefined);
  const findings = subject === undefined ? undefined : await verify(bench, subject, holds);
  return { did: 'work', notes, findings, hasOpenChange: isObjective && (await hasOpenChange(site)) };
}

/** Whatever an agent left when its time ran out, or before it gave no usable answer, is still verified. */
async function takeTurn(bench: Bench): Promise<Notes> {
  await setUp(bench);
  if (bench.site.settings.runner) return runRunner(bench);
  return askAgent(bench).catch((error: unknown) => Notes.parse({ summary: agentsOwnFault(error) }));
}

/** Any other trouble is not the attempt's, and is thrown on. */
function agentsOwnFault(error: unknown): string {
  const { kind, message } = toProblem(error);
  if (kind !== 'timeout' && kind !== 'bad-answer') throw error;
  return clip(message, 1000);
}
