import { addUsage, type AgentCall, type AgentName } from '../../core/agents.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import type { Problem } from '../../core/problem.ts';
import { dayOf } from '../../core/schedule.ts';
import type { Context } from '../context.ts';

/** How long to stay away when the CLI does not say when its limit resets. */
const UNKNOWN_RESET = 30 * MINUTE;

export function today({ clock }: Context): string {
  return dayOf(clock.now(), clock.timeZone());
}

/** Counts a call against the loop's day, and keeps what it told about the subscription. */
export function recordCall(context: Context, loop: string, { agent, usage, windows }: AgentCall): void {
  const { ledger, changes } = context;
  ledger.days.update(today(context), loop, (day) => ({ usage: addUsage(day.usage, usage) }));
  if (windows.length === 0) return;
  const others = ledger.agents
    .get(agent)
    .windows.filter((old) => !windows.some(({ window }) => window === old.window));
  ledger.agents.update(agent, { windows: [...others, ...windows] });
  changes.announce('agents');
}

/** Keeps every loop away from an agent that has reached its limit. */
export function recordLimit(
  { ledger, clock, changes }: Context,
  agent: AgentName,
  { retryAt }: Problem,
): void {
  const reset = retryAt ? Date.parse(retryAt) : 0;
  ledger.agents.update(agent, {
    limitedUntil: instant(reset > clock.now() ? reset : clock.now() + UNKNOWN_RESET),
  });
  changes.announce('agents');
}
