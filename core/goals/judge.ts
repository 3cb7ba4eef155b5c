import { hasPassed } from '../evidence.ts';
import { sentences, t } from '../i18n/index.ts';
import { fail } from '../problem.ts';
import { clip } from '../text/plain.ts';
import { OBJECTIVE, type Goal, type Lease, type Verdict } from './goal.ts';
import { reachOf, trespasses } from './grants.ts';
import { reviewerOf } from './settings.ts';
import type { Findings, Terms } from './steps.ts';
import { checksOf, todoNamed } from './todos.ts';

export interface Judgement {
  readonly verdict: Verdict;
  /** One sentence or a few. */
  readonly why: string;
  /** The failed check's output. */
  readonly output?: string;
  readonly paths?: readonly string[];
}

/** Beside its own checks, a change must pass those of every todo that joined the branch while it was made. */
export function termsOf(goal: Goal, held: Lease): Terms {
  const head = goal.head ?? goal.origin?.base ?? fail('internal', 'The goal has no starting commit.');
  const meanwhile = goal.todos.filter(({ proof }) => proof && proof.after >= held.fence);
  const todos = [todoNamed(goal, held.todo), ...(held.todo === OBJECTIVE ? [] : meanwhile)];
  return {
    head,
    checks: [...new Set(todos.flatMap((todo) => checksOf(goal, todo)))],
    reach: reachOf(goal, held.todo),
    failed: goal.deadEnds.flatMap(({ fingerprint }) => fingerprint ?? []),
  };
}

/** The faults that are known before any check has run. */
export function screen(findings: Findings, terms: Terms): Judgement | undefined {
  const refused = trespasses(findings.touches, terms.reach);
  const faults = [...findings.holds.map(({ message }) => message), ...refused.map(({ guard }) => guard)];
  if (faults.length > 0)
    return {
      verdict: 'refused',
      why: sentences(...faults.slice(0, 5)),
      paths: refused.slice(0, 5).map(({ path }) => path),
    };
  if (findings.conflicts || findings.onto !== terms.head)
    return { verdict: 'conflict', why: t('It conflicts with work that joined the branch meanwhile.') };
  if (terms.failed.includes(findings.fingerprint))
    return { verdict: 'repeat', why: t('The very same change has failed before.') };
  return undefined;
}

/** Verified means: in scope, on the present head, every check seen to pass, and the reviewer agreeing. */
export function judge(goal: Goal, held: Lease, findings: Findings | undefined): Judgement {
  if (!findings) return { verdict: 'no-change', why: t('No file was changed.') };
  const terms = termsOf(goal, held);
  const fault = screen(findings, terms);
  if (fault) return fault;

  const { checks, review } = findings.evidence;
  const failed = checks.find((check) => !hasPassed(check));
  const unseen = terms.checks.find(
    (wanted) => !checks.some(({ name, command }) => name === 'test' && command === wanted),
  );
  const command = failed?.command ?? unseen;
  if (command !== undefined) {
    const why = t('This check did not pass: {{command}}', { command: clip(command, 200) });
    return { verdict: 'checks-failed', why, output: failed?.output };
  }
  if (reviewerOf(goal.settings) && !review?.agrees)
    return {
      verdict: 'review-failed',
      why: t('The reviewer disagreed: {{reason}}', { reason: review?.reason ?? '' }),
    };
  return {
    verdict: 'verified',
    why: held.todo === OBJECTIVE ? t('The acceptance checks passed.') : t('Its checks passed.'),
  };
}
