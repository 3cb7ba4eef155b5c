import type { GoalStatus, GoalSummary, GoalView, TodoView } from '../../core/api/goals.ts';
import { OBJECTIVE, type Verdict } from '../../core/goals/goal.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { moment } from '../words/format.ts';
import type { State } from '../words/states.ts';

export const GOALS: Record<GoalStatus, State> = {
  running: { tone: 'running', word: phrase('Running') },
  ready: { tone: 'idle', word: phrase('Ready') },
  waiting: { tone: 'waiting', word: phrase('Waiting') },
  asking: { tone: 'attention', word: phrase('Needs you') },
  'over-budget': { tone: 'attention', word: phrase('Over budget') },
  stuck: { tone: 'failed', word: phrase('Stuck') },
  paused: { tone: 'paused', word: phrase('Paused') },
  cancelled: { tone: 'skipped', word: phrase('Cancelled') },
  done: { tone: 'good', word: phrase('Done') },
};

export const TODOS: Record<TodoView['status'], State> = {
  running: { tone: 'running', word: phrase('Under way') },
  ready: { tone: 'idle', word: phrase('Can start') },
  gated: { tone: 'attention', word: phrase('Needs you') },
  waiting: { tone: 'waiting', word: phrase('Waiting') },
  after: { tone: 'idle', word: phrase('Not yet') },
  done: { tone: 'good', word: phrase('Verified') },
  dropped: { tone: 'skipped', word: phrase('Skipped') },
};

export const VERDICTS: Record<Verdict, State> = {
  verified: { tone: 'good', word: phrase('Verified') },
  planned: { tone: 'good', word: phrase('Planned') },
  asked: { tone: 'attention', word: phrase('Asked') },
  looked: { tone: 'idle', word: phrase('Looked') },
  published: { tone: 'good', word: phrase('Published') },
  'no-change': { tone: 'skipped', word: phrase('No change') },
  refused: { tone: 'failed', word: phrase('Change refused') },
  repeat: { tone: 'failed', word: phrase('Failed before') },
  conflict: { tone: 'attention', word: phrase('Conflict') },
  'checks-failed': { tone: 'failed', word: phrase('Checks failed') },
  'review-failed': { tone: 'failed', word: phrase('Reviewer objects') },
  'bad-plan': { tone: 'failed', word: phrase('Plan refused') },
  expired: { tone: 'skipped', word: phrase('Lease expired') },
  interrupted: { tone: 'waiting', word: phrase('Interrupted') },
};

/** A question stays in sight while other todos go on. */
export function goalState({ status, openGates }: GoalSummary): State {
  return GOALS[openGates > 0 && ['running', 'ready', 'waiting'].includes(status) ? 'asking' : status];
}

export function isOver({ status }: GoalSummary): boolean {
  return status === 'done' || status === 'cancelled';
}

export function titlesOf({ todos }: GoalView, ids: readonly string[]): string[] {
  return todos.filter(({ id }) => ids.includes(id)).map(({ title }) => title);
}

/** As the engine says it, but with a time in the owner's words. */
export function blockReason({ status, waitsFor, reason }: TodoView): string | undefined {
  return status === 'waiting' && waitsFor?.kind === 'time'
    ? t('Waiting until {{time}}.', { time: moment(waitsFor.at) })
    : reason;
}

/** The most urgent todo that is blocked. One that can run hides no other of its priority. */
export function blockedOnTop(goal: GoalView): TodoView | undefined {
  const { top, todos } = goal;
  if (!top || isOver(goal)) return undefined;
  const peers = todos.filter(({ id, priority }) => id !== OBJECTIVE && priority === top.priority);
  const stopped = [top, ...peers].find(({ status }) => status === 'gated' || status === 'waiting');
  return stopped ?? (top.status === 'after' ? top : undefined);
}
