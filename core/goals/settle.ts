import { instant } from '../basics.ts';
import { sentences, t } from '../i18n/index.ts';
import { describeProblem, fail, isTransient, ProblemError, type Problem } from '../problem.ts';
import { clip } from '../text/plain.ts';
import { costsATurn } from './budget.ts';
import { addDeadEnd, addTodos, replan, rest, stall } from './course.ts';
import { raiseGate } from './gates.ts';
import { OBJECTIVE, type Goal, type Lease, type Moment, type Verdict } from './goal.ts';
import { PUBLICATION, useGrants } from './grants.ts';
import { judge, type Judgement } from './judge.ts';
import { release, setAside } from './leases.ts';
import { Scope, type Notes } from './proposals.ts';
import type { Findings, StepResult } from './steps.ts';
import { changeTodo, gateOn, todoNamed } from './todos.ts';
import { afterLook } from './waits.ts';

export interface Settlement {
  readonly goal: Goal;
  readonly verdict: Verdict;
  readonly why: string;
}

type Result<Did extends StepResult['did']> = Extract<StepResult, { did: Did }>;

const LONGEST_OUTPUT = 3000;

/** The goal after a step under this lease. The lease ends here, so no result is taken twice. */
export function settle(goal: Goal, held: Lease, result: StepResult, moment: Moment): Settlement {
  if (result.did === 'nothing') return interrupted(goal, held, result.problem, moment);
  if (result.did !== (held.step === 'accept' ? 'work' : held.step))
    fail('refused', t('That is not the result of this step.'));
  const released = release(goal, held, moment);
  const next = costsATurn(held) ? rest(released, moment) : released;
  switch (result.did) {
    case 'plan':
      return planned(next, held, result, moment.now);
    case 'work':
      return worked(next, held, result, moment.now);
    case 'look':
      return looked(next, held, result, moment.now);
    case 'publish': {
      const published = { ...useGrants(next, PUBLICATION), publishedHead: goal.head };
      return { goal: published, verdict: 'published', why: t('The work so far is on its way out.') };
    }
  }
}

function interrupted(goal: Goal, held: Lease, problem: Problem, moment: Moment): Settlement {
  const comesBack = isTransient(problem) || problem.kind === 'stopped';
  const isFree = problem.kind !== 'stopped' && !held.handIn;
  const next =
    comesBack && held.handIn
      ? setAside(goal, held, moment)
      : release(goal, held, moment, isFree ? 'free' : 'counted');
  return { goal: next, verdict: 'interrupted', why: describeProblem(problem) };
}

function planned(goal: Goal, held: Lease, { notes, why }: Result<'plan'>, now: number): Settlement {
  const failed = (reason: string): Settlement => ({
    goal: stall({ ...goal, lastFailure: reason }, reason, now),
    verdict: 'bad-plan',
    why: reason,
  });
  if (!notes) return failed(why);
  const { goal: noted, refusal } = takeNotes(goal, held, { ...notes, todos: [] }, now);
  if (refusal) return failed(refusal);
  if (notes.todos.length === 0 && gateOn(noted, OBJECTIVE)) return asked(noted, OBJECTIVE);
  const plan = attempt(noted, (from) => replan(from, notes.todos, now));
  if (plan.refusal) return failed(plan.refusal);
  return {
    goal: plan.goal,
    verdict: 'planned',
    why: t('Todos in the plan: {{count}}.', { count: notes.todos.length }),
  };
}

function worked(goal: Goal, held: Lease, { notes, findings }: Result<'work'>, now: number): Settlement {
  const judgement = judge(goal, held, findings);
  const used = held.step === 'work' ? useGrants(goal, held.todo) : goal;
  if (judgement.verdict === 'verified' && findings) {
    const { goal: next, refusal } = takeNotes(complete(used, held, findings, now), held, notes, now);
    return { goal: next, verdict: 'verified', why: sentences(judgement.why, refusal) };
  }

  const { goal: noted, refusal } = takeNotes(used, held, notes, now);
  if (!findings && gateOn(noted, held.todo)) return asked(noted, held.todo);
  const why = sentences(judgement.why, refusal);
  const lastFailure = [
    why,
    endOf(judgement.output),
    notes.summary && `The turn said: ${endOf(notes.summary)}`,
  ];
  const failed = { ...noted, lastFailure: lastFailure.filter(Boolean).join('\n') };
  const { verdict } = judgement;
  if (held.step === 'accept') return { goal: { ...failed, rejectedHead: goal.head }, verdict, why };
  const recorded = findings ? remember(failed, held, { notes, findings, judgement }, now) : failed;
  return { goal: stall(recorded, why, now), verdict, why };
}

function complete(goal: Goal, held: Lease, { evidence: { commit } }: Findings, now: number): Goal {
  const proof = { commit, fence: held.fence, after: goal.fence, at: instant(now) };
  const done = changeTodo(goal, held.todo, { state: 'done', proof });
  const next = { ...done, head: commit, stalls: 0, lastFailure: undefined };
  if (held.todo !== OBJECTIVE) return next;
  const todos = next.todos.map((todo) =>
    todo.state === 'open' ? { ...todo, state: 'dropped' as const } : todo,
  );
  return { ...next, todos, phase: 'done' };
}

/** Records a failed change. A runner cannot ask, so a path that is refused a second time is asked for here. */
function remember(
  goal: Goal,
  { todo, fence }: Lease,
  { notes, findings, judgement }: { notes: Notes; findings: Findings; judgement: Judgement },
  now: number,
): Goal {
  const { verdict, why, output, paths = [] } = judgement;
  if (verdict === 'conflict' || verdict === 'repeat') return goal;
  const files = clip(findings.touches.map(({ path }) => path).join(', '), 150);
  let next = addDeadEnd(goal, {
    todo,
    fence,
    approach: `${files}: ${notes.summary}`.replace(/: $/, ''),
    why: [why, output?.slice(-300).toWellFormed()].filter(Boolean).join('\n'),
    seenBy: 'loopx',
    at: instant(now),
    // A refused change may be allowed later, so it is judged afresh each time.
    ...(verdict === 'refused' ? { paths: [...paths] } : { fingerprint: findings.fingerprint }),
  });
  for (const path of paths.filter((one) => goal.deadEnds.some((old) => old.paths?.includes(one)))) {
    const scope = Scope.safeParse({ kind: 'path', path }).data;
    const question = t('Two turns have tried to change {{path}}. {{why}}', { path, why });
    if (scope)
      next = raiseGate(next, { question, options: [], scope, askedBy: 'loopx', todos: [todo] }, now).goal;
  }
  return next;
}

function takeNotes(goal: Goal, { todo, fence }: Lease, notes: Notes, now: number): Attempt {
  if (goal.phase === 'done') return { goal };
  const noted = notes.deadEnds.reduce(
    (next, deadEnd) => addDeadEnd(next, { ...deadEnd, todo, fence, seenBy: 'agent', at: instant(now) }),
    goal,
  );
  return attempt(noted, (from) => {
    const next = addTodos(from, notes.todos, now);
    const todos = todoNamed(next, todo).state === 'open' ? [todo] : [];
    return notes.gate ? raiseGate(next, { ...notes.gate, askedBy: 'agent', todos }, now).goal : next;
  });
}

function looked(goal: Goal, { todo }: Lease, result: Result<'look'>, now: number): Settlement {
  const next = afterLook(goal, todo, result, now);
  if (gateOn(next, todo)) return asked(next, todo);
  return { goal: next, verdict: 'looked', why: result.isMet ? t('The wait is over.') : t('Not yet.') };
}

function asked(goal: Goal, todo: string): Settlement {
  const question = gateOn(goal, todo)?.question ?? '';
  return { goal, verdict: 'asked', why: t('Waiting for your answer: {{question}}', { question }) };
}

interface Attempt {
  readonly goal: Goal;
  /** Why the proposal was left out. */
  readonly refusal?: string;
}

function attempt(goal: Goal, change: (goal: Goal) => Goal): Attempt {
  try {
    return { goal: change(goal) };
  } catch (error) {
    if (error instanceof ProblemError) return { goal, refusal: describeProblem(error.problem) };
    throw error;
  }
}

function endOf(text = ''): string {
  return text.length > LONGEST_OUTPUT ? `…${text.slice(-LONGEST_OUTPUT).toWellFormed()}` : text;
}
