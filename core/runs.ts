import { z } from 'zod';
import { AgentCall, AgentStep } from './agents.ts';
import { Digest } from './digest.ts';
import { Precondition, Proposal } from './effects.ts';
import { CheckResult, Evidence, Hold } from './evidence.ts';
import { Problem } from './problem.ts';

export const RunStatus = z.enum([
  'queued',
  'waiting',
  'running',
  /** The app or the worker died. The run resumes, at most three times. */
  'interrupted',
  'done',
  'failed',
  'skipped',
  'stopped',
]);
export type RunStatus = z.infer<typeof RunStatus>;

export function hasEnded(status: RunStatus): boolean {
  return status === 'done' || status === 'failed' || status === 'skipped' || status === 'stopped';
}

/** `waiting` and `failed` leave the item unhandled, so it comes back by itself. */
export const Outcome = z.enum([
  'fixed',
  'answered',
  'asked',
  'escalated',
  'labelled',
  'drafted',
  'briefed',
  'diagnosed',
  'reviewed',
  /** A goal's step: a plan, work that passed its checks, and an attempt that did not. */
  'planned',
  'verified',
  'unverified',
  /** A bot's turn that ended without speaking. */
  'unanswered',
  /** It was looked into, and there is nothing to tell. */
  'quiet',
  'skipped',
  'waiting',
  'failed',
]);
export type Outcome = z.infer<typeof Outcome>;

/** One piece of work. It is handled once for each revision. */
export const Item = z.object({
  key: z.string(),
  revision: z.string(),
  /** Safe to show anywhere, such as `group/app#7`. */
  reference: z.string(),
  title: z.string(),
  url: z.string().optional(),
  /** Its title, summary and problem stay in the app: no digest or notification carries them. */
  confidential: z.boolean(),
});
export type Item = z.infer<typeof Item>;

/** What a kind of loop keeps about an item for its own view and actions, which parse the rest. */
export const ItemDetail = z.object({ kind: z.string() }).catchall(z.json().optional());

/** What became of an item. Main commits all of it in one transaction. */
export const ItemReport = z.object({
  outcome: Outcome,
  summary: z.string(),
  /** Loop X's own trouble. It goes to the owner and never to the item's source. */
  problem: Problem.optional(),
  /** Performed in order; one that fails holds back those after it. */
  proposals: z.array(Proposal).default([]),
  precondition: Precondition.optional(),
  /** Any hold keeps every proposal for the owner, whatever the loop's writes mode. */
  holds: z.array(Hold).default([]),
  evidence: Evidence.optional(),
  /** Kept with the item, and sent to the loop's channels at once, in place of a line in the run's digest. */
  briefing: Digest.optional(),
  detail: ItemDetail.optional(),
  /** Why the item gets a card in Review once its writes are out. */
  attention: z.string().optional(),
  /** Notes of the loop's, by name, that must change together with this report or not at all. */
  memory: z.record(z.string(), z.json()).default({}),
  lessons: z.array(z.object({ scope: z.string(), text: z.string() })).default([]),
});
export type ItemReport = z.input<typeof ItemReport>;

/** One line of a run's timeline. The receipt is drawn from these and from the run's effects. */
export const RunEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('note'), text: z.string() }),
  z.object({ type: z.literal('step'), step: AgentStep }),
  z.object({ type: z.literal('check'), on: z.enum(['base', 'change', 'without-fix']), check: CheckResult }),
  z.object({ type: z.literal('read'), account: z.string(), what: z.string() }),
  z.object({ type: z.literal('withheld'), what: z.string(), why: z.string() }),
  z.object({
    type: z.literal('agent-call'),
    purpose: z.string(),
    /** What the prompt held: names and sizes, never the content. */
    given: z.array(z.object({ what: z.string(), bytes: z.number() })),
    call: AgentCall,
  }),
]);
export type RunEvent = z.infer<typeof RunEvent>;

/** A part of a loop's work that Loop X runs by itself, in place of the whole. */
export const Errand = z.enum([
  /** An `issues` loop follows up on its open changes, and takes no issue. */
  'follow-up',
  /** The agent is at its limit, so the loop tells only the urgent news that needs none. */
  'without-agent',
]);
