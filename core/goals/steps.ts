import { z } from 'zod';
import { CommitId, LoopBranch } from '../effects.ts';
import { Evidence, Hold } from '../evidence.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { HandIn, Lease, Origin, Todo } from './goal.ts';
import { Reach, Touch } from './grants.ts';
import { Notes } from './proposals.ts';
import { GoalSettings } from './settings.ts';

// What main and a worker say to each other about a goal. The worker observes, and main judges.

export const GoalBrief = z.object({
  id: z.string(),
  settings: GoalSettings,
  account: z.string().optional(),
  branch: LoopBranch,
  origin: Origin.optional(),
  directions: z.array(z.string()),
});
export type GoalBrief = z.infer<typeof GoalBrief>;

/** One leased step. */
export const Assignment = Lease.pick({ fence: true, step: true, client: true, handIn: true }).extend({
  /** The key of the run's item for it. */
  item: z.string(),
  todo: Todo,
  base: CommitId,
  packet: z.string(),
  reach: Reach,
});
export type Assignment = z.infer<typeof Assignment>;

/** What a change has to meet, as things stand when it is ready to join the goal's branch. */
export const Terms = z.object({
  head: CommitId,
  checks: z.array(z.string()),
  reach: Reach,
  /** The fingerprints of the changes that have failed. */
  failed: z.array(z.string()),
});
export type Terms = z.infer<typeof Terms>;

/** What Loop X saw of a change. Verification stops at the first fault, so later parts may be missing. */
export const Findings = z.object({
  touches: z.array(Touch),
  /** What no grant can allow, such as a secret. */
  holds: z.array(Hold),
  /** The head that it was joined to. */
  onto: CommitId,
  conflicts: z.boolean().default(false),
  fingerprint: z.string(),
  evidence: Evidence,
});
export type Findings = z.infer<typeof Findings>;

export const StepResult = z.discriminatedUnion('did', [
  z.object({ did: z.literal('plan'), notes: Notes.optional(), why: z.string().default('') }),
  /** For `work` and `accept`. With no findings, no file was changed. */
  z.object({
    did: z.literal('work'),
    notes: Notes,
    findings: Findings.optional(),
    hasOpenChange: z.boolean().default(false),
  }),
  /** After a merge, `moved` is the target's new tip and the goal's head with that merged in. */
  z.object({
    did: z.literal('look'),
    isMet: z.boolean(),
    /** An awaited merge request that does not exist yet, or that is closed or out of Loop X’s sight. */
    merge: z.enum(['unopened', 'never']).optional(),
    moved: z.object({ base: CommitId, head: CommitId.optional() }).optional(),
  }),
  z.object({ did: z.literal('publish'), hasOpenChange: z.boolean() }),
  z.object({ did: z.literal('nothing'), problem: Problem }),
]);
export type StepResult = z.infer<typeof StepResult>;

const Fenced = z.object({ fence: z.number() });

export const goalHostCalls = {
  'goal.brief': method(Nothing, GoalBrief),
  /** Fixes where the goal starts. The first to do so wins, and the answer is what holds. */
  'goal.pin': method(Origin, Origin),
  /** Leases what may run now, side by side. None ends the run, which gets only one agent's turn. */
  'goal.next': method(Nothing, z.array(Assignment)),
  /** From here a kill or a usage limit costs no second agent run. */
  'goal.handIn': method(Fenced.extend({ work: HandIn }), Done),
  'goal.terms': method(Fenced, Terms),
  /** Evidence, progress and quota commit together. A lease that is over is `refused`. */
  'goal.settle': method(Fenced.extend({ result: StepResult }), Done),
};

export const goalWorkerCalls = {
  /** Checks out `base`, or else the starting commit, for a client's lease. */
  'goal.lend': method(
    Fenced.extend({ goal: GoalBrief, base: CommitId.optional() }),
    z.object({ worktree: z.string() }),
  ),
};
