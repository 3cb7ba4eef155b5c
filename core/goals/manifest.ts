import { z } from 'zod';
import { field } from '../fields.ts';
import { phrase } from '../i18n/index.ts';
import type { LoopConfig } from '../loop-config.ts';
import type { LoopManifest } from '../manifests.ts';
import { GOAL_KIND, loopIdOf, type Goal } from './goal.ts';
import { GoalSettings, reviewerOf, wayOf } from './settings.ts';
import { titleOf } from './todos.ts';

const RunSettings = z.object({
  goal: field(z.string(), { kind: 'text', label: phrase('Goal') }),
  usesAgent: field(z.boolean(), { kind: 'switch', label: phrase('Agent') }),
  registries: GoalSettings.shape.registries,
});

/** To the engine a goal's turn is a run of this kind. It is in no catalog, so no loop can have it. */
export const GOAL_MANIFEST: LoopManifest = {
  kind: GOAL_KIND,
  name: phrase('Goal'),
  summary: phrase('Goal'),
  needs: [],
  mode: 'full',
  effects: ['branch.push', 'change.open'],
  polls: true,
  defaultSchedule: '',
  settings: RunSettings,
};

/** What stands in for an entry of loops.json in a goal's runs. */
export function loopFor({ id, settings, account }: Goal): LoopConfig {
  const agent = wayOf(settings) === 'wrapped' ? settings.agent : reviewerOf(settings);
  return {
    id: loopIdOf(id),
    kind: GOAL_KIND,
    name: titleOf(settings),
    use: account ? [account] : [],
    notify: settings.notify,
    schedule: '',
    agent: agent ?? settings.agent,
    model: agent === settings.agent ? settings.model || undefined : undefined,
    writes: settings.writes,
    settings: { goal: id, usesAgent: agent !== undefined, registries: settings.registries },
  };
}

/** The id of the goal that this stands for, if it stands for one. */
export function goalBehind(loop: LoopConfig | undefined): string | undefined {
  return loop?.kind === GOAL_KIND ? RunSettings.parse(loop.settings).goal : undefined;
}

/** A goal with a runner or a client, and no reviewer, waits for no agent's limit. */
export function isAgentless(loop: LoopConfig): boolean {
  return loop.kind === GOAL_KIND && !RunSettings.parse(loop.settings).usesAgent;
}
