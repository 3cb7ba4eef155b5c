import { waitingSentence } from '../core/admission.ts';
import type { Place } from '../core/api/app.ts';
import { Alert } from '../core/api/status.ts';
import { instant } from '../core/basics.ts';
import { loopIdOf } from '../core/goals/goal.ts';
import { t } from '../core/i18n/index.ts';
import { describeProblem, isTransient, type Problem } from '../core/problem.ts';
import type { Context } from './context.ts';
import { notifyOwner } from './notices.ts';

/**
 * Says which problems a source has now; none clears its alerts. Sources that suffer from one cause
 * share one alert, which is announced once however long it lasts.
 */
export function setAlerts(
  context: Context,
  source: string,
  problems: readonly Problem[],
  loop?: string,
): void {
  const { ledger, clock, changes } = context;
  const current = new Map(problems.map((problem) => [causeOf(problem, source), problem]));

  for (const alert of ledger.alerts.all()) {
    if (current.has(alert.key) || !alert.sources.includes(source)) continue;
    const sources = alert.sources.filter((other) => other !== source);
    if (sources.length > 0) ledger.alerts.put({ ...alert, sources });
    else ledger.alerts.remove(alert.key);
    changes.announce('status');
  }

  for (const [key, problem] of current) {
    const known = ledger.alerts.get(key);
    if (known?.sources.includes(source) && known.problem.message === problem.message) continue;
    const { since = instant(clock.now()), dismissed = false, sources = [] } = known ?? {};
    ledger.alerts.put({ key, since, loop, problem, dismissed, sources: [...new Set([...sources, source])] });
    changes.announce('status');
    if (known) continue;
    notifyOwner(context, {
      title: isTransient(problem) ? t('Loop X is waiting') : t('Loop X needs you'),
      body: isTransient(problem) ? waitingSentence(problem) : describeProblem(problem),
      place: placeOf(context, problem, loop),
    });
  }
}

/** Clears the alerts about something that the owner has just put right. */
export function clearAlerts({ ledger, changes }: Context, isAbout: (alert: Alert) => boolean): void {
  for (const alert of ledger.alerts.all().filter(isAbout)) {
    ledger.alerts.remove(alert.key);
    changes.announce('status');
  }
}

/** A dismissed alert is kept, hidden, so that the same cause is not announced again. */
export function dismissAlert({ ledger, changes }: Context, key: string): void {
  const alert = ledger.alerts.get(key);
  if (alert) ledger.alerts.put({ ...alert, dismissed: true });
  changes.announce('status');
}

export function standingAlerts({ ledger }: Context): Alert[] {
  return ledger.alerts.all().flatMap((alert) => (alert.dismissed ? [] : [Alert.parse(alert)]));
}

function causeOf(problem: Problem, source: string): string {
  const { kind, host, account, agent } = problem;
  if (kind === 'locked') return kind;
  if (isTransient(problem)) return `waiting:${agent ?? host ?? account ?? source}`;
  return `${kind}:${account ?? agent ?? source}`;
}

function placeOf({ ledger }: Context, problem: Problem, loop: string | undefined): Place {
  if (isTransient(problem)) return { screen: 'today' };
  if (problem.account) return { screen: 'connectors', id: problem.account };
  if (problem.agent) return { screen: 'settings' };
  const goal = ledger.goals.all().find(({ id }) => loopIdOf(id) === loop);
  if (goal) return { screen: 'goals', id: goal.id };
  return loop ? { screen: 'loops', id: loop } : { screen: 'today' };
}
