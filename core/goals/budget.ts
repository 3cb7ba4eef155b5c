import type { BudgetView } from '../api/goals.ts';
import { HOUR } from '../basics.ts';
import type { Goal, Lease, Moment } from './goal.ts';
import { isApproved } from './grants.ts';

/** Checking and waiting use no agent's turn, so they cost none. */
export function costsATurn({ step }: Pick<Lease, 'step'>): boolean {
  return step === 'plan' || step === 'work';
}

/** The owner's own figures, with what they have granted since. */
export function budgetOf({ settings, spent, gates }: Goal, { day }: Moment): BudgetView {
  const grants = gates.filter(isApproved).flatMap(({ scope }) => (scope?.kind === 'budget' ? [scope] : []));
  const more = (what: 'turns' | 'tokens'): number => grants.reduce((sum, grant) => sum + grant[what], 0);
  return {
    turns: { used: spent.turns, most: settings.maxTurns + more('turns') },
    tokens: { used: spent.tokens, most: settings.maxTokens && settings.maxTokens + more('tokens') },
    hoursToday: { used: spent.day === day ? spent.msThatDay / HOUR : 0, most: settings.hoursADay },
  };
}

export function exhausted(budget: BudgetView): (keyof BudgetView)[] {
  return (['turns', 'tokens', 'hoursToday'] as const).filter(
    (part) => budget[part].used >= (budget[part].most ?? Infinity),
  );
}

/** Turns under way are spoken for, so that side by side they cannot pass the limit together. */
export function turnsLeft(goal: Goal, moment: Moment): number {
  const { used, most } = budgetOf(goal, moment).turns;
  return most - used - goal.leases.filter(costsATurn).length;
}

export function spend(
  goal: Goal,
  { day }: Moment,
  cost: { turns?: number; tokens?: number; ms?: number },
): Goal {
  const { spent } = goal;
  return {
    ...goal,
    spent: {
      turns: spent.turns + (cost.turns ?? 0),
      tokens: spent.tokens + (cost.tokens ?? 0),
      day,
      msThatDay: (spent.day === day ? spent.msThatDay : 0) + Math.max(0, cost.ms ?? 0),
    },
  };
}
