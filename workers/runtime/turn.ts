import { isTransient, ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import type { RunResult } from '../../core/protocol/worker.ts';
import type { Item, ItemReport } from '../../core/runs.ts';
import { createDesk } from './desk.ts';
import type { Desk, Lead, Loop, Turn } from './loop.ts';

/** How one lead ended. `passed` took no work, so it does not count against the run's limit. */
type Step = { readonly did: 'worked' | 'passed' | 'stopped'; readonly problem?: Problem };

/** Discover, then hand off one item at a time. Main persists each report and schedules what follows. */
export async function takeTurn(turn: Turn, loop: Loop): Promise<RunResult> {
  const { leads, limit, sources, more = 0, wakeAt, ...discovery } = await loop.discover(turn);
  const problems = [...discovery.problems];
  const [firstProblem] = problems;
  if (firstProblem && problems.length === sources) throw new ProblemError(firstProblem);

  if (!turn.only && !turn.errand) await turn.job.host('wake.set', { at: wakeAt });

  const pending = turn.only ? leads : await stillPending(turn, leads);
  const brokenSources = new Set<string>();
  let waitFor = problems.find(isTransient);
  let worked = turn.finished ?? 0;
  let taken = 0;

  for (const lead of pending) {
    if (worked >= limit) break;
    if (brokenSources.has(lead.source)) continue;
    turn.job.signal.throwIfAborted();
    const { did, problem } = await follow(turn, lead);
    if (did === 'stopped') break;
    taken++;
    if (did === 'worked') worked++;
    if (!problem) continue;
    if (meetsEveryItem(problem)) throw new ProblemError(problem);
    if (breaksItsSource(problem)) brokenSources.add(lead.source);
    if (isTransient(problem)) waitFor ??= problem;
    if (did === 'passed') problems.push(problem);
  }

  // The run waits and then resumes with what is left, so a lost VPN costs no slot.
  if (waitFor) throw new ProblemError(waitFor);
  return { problems, deferred: pending.length - taken + more };
}

async function stillPending(turn: Turn, leads: readonly Lead[]): Promise<Lead[]> {
  const revisions = leads.map(({ key, revision }) => ({ key, revision }));
  const keys = new Set(await turn.job.host('items.pending', revisions));
  return leads.filter(({ key }) => keys.has(key));
}

export async function follow(turn: Turn, lead: Lead): Promise<Step> {
  const { host } = turn.job;
  const task = await lead.open().catch((error: unknown) => ({ problem: toProblem(error) }));
  if ('problem' in task) return { did: 'passed', problem: task.problem };
  if ('skip' in task) {
    turn.record({ type: 'withheld', what: lead.reference, why: task.skip });
    return { did: 'passed' };
  }

  const item = turn.only ? await asNewWork(turn, task.item) : task.item;
  const verdict = await host('item.begin', item);
  if (verdict !== 'work') return { did: verdict === 'stop' ? 'stopped' : 'passed' };

  let problem: Problem | undefined;
  let hasAsked = false;
  const plainDesk = createDesk(turn, item.key);
  const desk: Desk = {
    ...plainDesk,
    ask(question) {
      hasAsked = true;
      return plainDesk.ask(question);
    },
  };
  const report = await task.work(desk).catch((error: unknown): ItemReport => {
    problem = toProblem(turn.job.signal.aborted ? turn.job.signal.reason : error);
    const comesBack = isTransient(problem) || problem.kind === 'stopped';
    return { outcome: comesBack ? 'waiting' : 'failed', summary: problem.message, problem };
  });
  await host('item.finish', { item, report });
  // Items that only go on waiting, as for a red branch, would otherwise keep all others out for good.
  const stillWaits = report.outcome === 'waiting' && !problem && !hasAsked;
  return { did: stillWaits ? 'passed' : 'worked', problem };
}

/** The owner asked for this item by name, so having handled it before is no reason to pass. */
async function asNewWork(turn: Turn, item: Item): Promise<Item> {
  const { key, revision } = item;
  if ((await turn.job.host('items.pending', [{ key, revision }])).length > 0) return item;
  const history = await turn.job.host('item.history', { key });
  return { ...item, revision: `${revision}+${history.length}` };
}

/** Trouble with the agent itself, rather than with what it made of one item. */
export function meetsEveryItem(problem: Problem): boolean {
  if (problem.kind === 'stopped' || problem.kind === 'unsupported') return true;
  return problem.agent !== undefined && (isTransient(problem) || problem.kind === 'signed-out');
}

function breaksItsSource(problem: Problem): boolean {
  return isTransient(problem) || problem.kind === 'project' || problem.kind === 'signed-out';
}
