import { z } from 'zod';
import { AgentMode } from '../agents.ts';
import { Instant, Reference, Settings } from '../basics.ts';
import { BotStanding } from '../bots/standing.ts';
import { Capability } from '../capabilities/names.ts';
import { EffectKind } from '../effects.ts';
import { CheckResult } from '../evidence.ts';
import { Field, LongText } from '../fields.ts';
import { LoopConfig } from '../loop-config.ts';
import { Problem } from '../problem.ts';
import { ProjectSettings, SuggestedCommands, WorktreeInfo } from '../project-settings.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { ItemView, RunSummary } from './runs.ts';

/** A loop to start from. Its `name` and `summary` are `phrase`s. */
export const LoopTemplate = z.object({
  id: z.string(),
  name: z.string(),
  summary: z.string(),
  schedule: z.string(),
  settings: Settings,
  instructions: z.string(),
});
export type LoopTemplate = z.infer<typeof LoopTemplate>;

export const LoopKind = z.object({
  kind: z.string(),
  name: z.string(),
  summary: z.string(),
  needs: z.array(Capability),
  accepts: z.array(Capability),
  mode: AgentMode.optional(),
  effects: z.array(EffectKind),
  defaultSchedule: z.string(),
  fields: z.array(Field),
  templates: z.array(LoopTemplate),
});
export type LoopKind = z.infer<typeof LoopKind>;

/** Sentences made from the same policy that checks the loop's effects. */
export const Permissions = z.object({
  can: z.array(z.string()),
  asksFirst: z.array(z.string()),
  cannot: z.array(z.string()),
  /** What enforces that for each kind of account. */
  protections: z.array(z.string()),
});
export type Permissions = z.infer<typeof Permissions>;

export const LoopView = z.object({
  ...LoopConfig.shape,
  /** Its own name, or else its kind's. */
  title: z.string(),
  /** By its own pause; `status` tells whether everything is. */
  paused: z.boolean(),
  pausedUntil: Instant.optional(),
  nextAt: Instant.optional(),
  /** The run that has not ended, if there is one. */
  current: RunSummary.optional(),
  /** The last ten that ended, newest first. */
  recent: z.array(RunSummary),
  permissions: Permissions,
  /** Only on a bot. */
  bot: BotStanding.optional(),
  /** Why it cannot run as it stands, such as a removed account. */
  problem: Problem.optional(),
});
export type LoopView = z.infer<typeof LoopView>;

const ById = z.object({ id: Reference });
const OnProject = z.object({ account: Reference, project: ProjectSettings });
/** Without `loop`, the instructions for every loop. */
const Scope = z.object({ loop: Reference.optional() });

export const loopCalls = {
  'loop.kinds': method(Nothing, z.array(LoopKind)),
  'loop.list': method(Nothing, z.array(LoopView)),
  'loop.add': method(
    LoopConfig.partial({ schedule: true }).extend({ instructions: LongText.optional() }),
    LoopView,
  ),
  /** Replaces the loop's whole entry. */
  'loop.update': method(LoopConfig, LoopView),
  'loop.remove': method(ById, Done),
  /** The loop's newest items that have a briefing or a detail. */
  'loop.results': method(ById.extend({ limit: z.int().min(1).max(200).default(30) }), z.array(ItemView)),
  /** One of the kind's own actions, perhaps on an item. `actionsOf` is the typed way to call it. */
  'loop.act': method(
    z.object({
      loop: Reference,
      action: Reference,
      input: z.unknown(),
      on: z.object({ run: Reference, item: Reference }).optional(),
    }),
    z.unknown(),
  ),
  'loop.progress': method(ById, z.object({ path: z.string(), text: z.string() })),
  'schedule.next': method(
    z.object({
      schedule: Reference,
      tz: Reference.optional(),
      from: z.iso.datetime({ offset: true }).max(40).optional(),
      count: z.int().min(1).max(1000).default(3),
    }),
    z.array(Instant),
  ),
  'instructions.get': method(Scope, z.string()),
  'instructions.set': method(Scope.extend({ text: LongText }), Done),
  'project.suggest': method(OnProject, SuggestedCommands),
  /** Runs set-up and the checks on the target branch, with no model. */
  'project.test': method(OnProject, z.object({ ok: z.boolean(), checks: z.array(CheckResult) })),
  /** Removes finished worktrees, and the one at `discard`, then lists the rest. */
  'worktrees.tidy': method(z.object({ discard: Reference.optional() }), z.array(WorktreeInfo)),
};
