import type { Proposal } from '../../core/effects.ts';
import { OBJECTIVE, type Goal } from '../../core/goals/goal.ts';
import { grantedEffects } from '../../core/goals/grants.ts';
import type { StepResult } from '../../core/goals/steps.ts';
import { titleOf } from '../../core/goals/todos.ts';
import { t } from '../../core/i18n/index.ts';
import type { ItemReport } from '../../core/runs.ts';
import { oneLine } from '../../core/text/plain.ts';

const MOST_TODOS_LISTED = 100;

/** What a step sends out: the finished goal, or what a gate let out early. Every target is the ledger's. */
export function endingOf(before: Goal, goal: Goal, result: StepResult): Partial<ItemReport> {
  if (result.did === 'publish') {
    const opensChange = grantedEffects(before).includes('change.open') && !result.hasOpenChange;
    return { proposals: grantedEffects(before).length > 0 ? proposalsFor(goal, opensChange) : [] };
  }
  if (result.did !== 'work' || goal.phase !== 'done') return {};
  const summary = t('The goal is done: the acceptance checks passed.');
  return {
    proposals: proposalsFor(goal, !result.hasOpenChange),
    briefing: { title: titleOf(goal.settings), summary, sections: [], urgency: 'routine' },
  };
}

function proposalsFor(goal: Goal, opensChange: boolean): Proposal[] {
  const { account, origin, head, branch, settings } = goal;
  if (!account || !origin || !head) return [];
  const { project, target } = origin;
  const push: Proposal = {
    role: 'push',
    account,
    effect: { kind: 'branch.push', project, branch, commit: head },
  };
  const words = { title: titleOf(settings), body: describe(goal) };
  const change: Proposal = {
    role: 'change',
    account,
    effect: { kind: 'change.open', project, branch, target, ...words },
  };
  return opensChange ? [push, change] : [push];
}

function describe({ settings, todos, phase }: Goal): string {
  const done = todos
    .filter(({ id, state }) => state === 'done' && id !== OBJECTIVE)
    .slice(0, MOST_TODOS_LISTED);
  const checks = settings.checks.map((check) => check.replace(/^/gm, '    ')).join('\n');
  return [
    settings.objective,
    done.map(({ title }) => `- ${oneLine(title)}`).join('\n'),
    phase === 'done'
      ? `${t('Loop X ran these checks on a clean checkout of the last commit, and they passed:')}\n\n${checks}`
      : t('This is work in progress. The acceptance checks have not passed yet.'),
    t('Written by Loop X.'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
