import { z } from 'zod';
import { AgentCall, AgentName, Usage } from '../agents.ts';
import { Instant, Reference } from '../basics.ts';
import { Digest } from '../digest.ts';
import { Effect, EffectResult, EffectStatus, WritesMode } from '../effects.ts';
import { Evidence, Hold } from '../evidence.ts';
import { AccountIds } from '../fields.ts';
import { t } from '../i18n/index.ts';
import { Problem } from '../problem.ts';
import { method } from '../protocol/rpc.ts';
import { Item, ItemDetail, Outcome, RunEvent, RunStatus } from '../runs.ts';
import { WorkRequest } from '../work-request.ts';

export const EffectView = z.object({
  key: z.string(),
  account: z.string(),
  /** As it goes out: already inert and scanned. */
  effect: Effect,
  status: EffectStatus,
  result: EffectResult.optional(),
  problem: Problem.optional(),
  nextTryAt: Instant.optional(),
});
export type EffectView = z.infer<typeof EffectView>;

export const ItemView = Item.extend({
  loop: z.string(),
  run: z.string(),
  /** `waiting` while the item is being worked on. */
  outcome: Outcome,
  active: z.boolean(),
  summary: z.string(),
  problem: Problem.optional(),
  holds: z.array(Hold),
  evidence: Evidence.optional(),
  briefing: Digest.optional(),
  /** Checked as JSON once, when the item was reported. That is too slow for every read of a long run. */
  detail: ItemDetail.loose().optional(),
  effects: z.array(EffectView),
});
export type ItemView = z.infer<typeof ItemView>;

const OutcomeCounts = z.partialRecord(Outcome, z.number());

export const RunSummary = z.object({
  id: z.string(),
  loop: z.string(),
  /** Set for a one-off question, whose loop is in no list. */
  question: z.string().optional(),
  status: RunStatus,
  /** Why it ran, waits, was skipped or failed, as a sentence. */
  reason: z.string(),
  trigger: z.enum(['schedule', 'manual', 'chat']),
  writes: WritesMode,
  agent: AgentName.optional(),
  /** The slots that this run stands for; more than one after missed slots were merged. */
  slots: z.object({ first: Instant, last: Instant, count: z.number() }).optional(),
  createdAt: Instant,
  startedAt: Instant.optional(),
  endedAt: Instant.optional(),
  waitingUntil: Instant.optional(),
  problem: Problem.optional(),
  outcomes: OutcomeCounts,
});
export type RunSummary = z.infer<typeof RunSummary>;

export const Receipt = z.object({
  read: z.array(z.object({ account: z.string(), what: z.string() })),
  sent: z.array(
    AgentCall.extend({
      purpose: z.string(),
      given: z.array(z.object({ what: z.string(), bytes: z.number() })),
    }),
  ),
  withheld: z.array(z.object({ what: z.string(), why: z.string() })),
  written: z.array(z.object({ account: z.string(), kind: z.string(), url: z.string().optional() })),
  usage: Usage,
});
export type Receipt = z.infer<typeof Receipt>;

export const RunDetail = RunSummary.extend({
  items: z.array(ItemView),
  digest: Digest.optional(),
  /** The digest's delivery to each channel. */
  messages: z.array(EffectView),
  receipt: Receipt,
});
export type RunDetail = z.infer<typeof RunDetail>;

export const TimelineEntry = z.object({
  seq: z.number(),
  at: Instant,
  item: z.string().optional(),
  event: RunEvent,
});
export type TimelineEntry = z.infer<typeof TimelineEntry>;

export const DayFigures = z.object({
  /** YYYY-MM-DD on this Mac. */
  day: z.string(),
  loop: z.string(),
  runs: z.number(),
  outcomes: OutcomeCounts,
  usage: Usage,
});
export type DayFigures = z.infer<typeof DayFigures>;

export const ResearchRequest = z.object({
  question: z
    .string()
    .trim()
    .min(1, { error: () => t('Type a question.') })
    .max(2000, { error: () => t('Keep the question to 2,000 characters.') }),
  /** The first that is ready, unless given. */
  agent: AgentName.optional(),
  /** Search accounts. With none, the agent searches by itself. */
  use: AccountIds.default([]),
});
export type ResearchRequest = z.infer<typeof ResearchRequest>;

const ById = z.object({ id: Reference });

export const runCalls = {
  /** Answers at once. While the loop has an unfinished run of the same sort, that run is the answer. */
  'run.start': method(
    z.object({ loop: Reference, rehearse: z.boolean().optional(), url: z.string().max(2000).optional() }),
    RunSummary,
  ),
  /** Starts a run for one question, and answers at once. */
  'run.research': method(ResearchRequest, RunSummary),
  /** Starts a run of the `issues` loop that covers the request's project, and answers at once. */
  'run.request': method(
    z.object({
      request: WorkRequest,
      loop: Reference.optional(),
      /** Among several loops, one that uses this account is taken. */
      account: Reference.optional(),
      rehearse: z.boolean().optional(),
    }),
    RunSummary,
  ),
  /** Answers once the run has ended or has to wait, and its digest has had its first try. */
  'run.wait': method(ById, RunDetail),
  'run.stop': method(ById, RunSummary),
  /** A new run like this one, in which items that failed get another try. */
  'run.retry': method(ById, RunSummary),
  'run.show': method(ById, RunDetail),
  'run.timeline': method(ById.extend({ after: z.number().default(0) }), z.array(TimelineEntry)),
  /** Newest first. `before` is the id of the last run of the page before. */
  'run.list': method(
    z.object({
      loop: Reference.optional(),
      status: z.array(RunStatus).max(100).optional(),
      search: z.string().max(200).optional(),
      since: Instant.optional(),
      before: Reference.optional(),
      limit: z.int().min(1).max(500).default(50),
    }),
    z.array(RunSummary),
  ),
  'run.figures': method(z.object({ days: z.int().min(1).max(366) }), z.array(DayFigures)),
};
