import { z } from 'zod';
import { Instant, Reference } from '../basics.ts';
import { BotMatter } from '../bots/requests.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { GateView } from './goals.ts';
import { EffectView, ItemView } from './runs.ts';

/** Something that awaits the owner. */
export const ReviewCard = z.object({
  id: z.string(),
  kind: z.enum([
    /** Effects that go out when approved. */
    'held',
    /** A write that failed or may have been lost. Approving tries it again. */
    'undelivered',
    /** A branch in a local repository. Either decision only clears the card. */
    'change',
    /** A question, an escalation or a local answer. Either decision only clears the card. */
    'question',
    /** A result that the loop's own view shows, such as a mail draft. Either decision only clears the card. */
    'result',
    /** A loop's own change needs a repair, or more rounds. Approving allows that; rejecting only clears the card. */
    'offer',
    /** A goal's question. Approving picks its first option and rejecting says no; `goal.answer` gives any other. */
    'gate',
    /** Someone wants a bot in a channel, or a change made. Approving admits the channel or starts the work. */
    'request',
  ]),
  loop: z.string().optional(),
  run: z.string().optional(),
  title: z.string(),
  /** Why it is here, as a sentence. */
  reason: z.string(),
  createdAt: Instant,
  item: ItemView.omit({ effects: true }).optional(),
  /** On the one card that a loop's held mail labels share: the newest of their items. */
  items: z.array(ItemView).optional(),
  /** On a bot's own cards. `reason` says the same in words. */
  bot: BotMatter.optional(),
  gate: GateView.optional(),
  effects: z.array(EffectView),
});
export type ReviewCard = z.infer<typeof ReviewCard>;

export const Approval = z.object({
  /** `stale`: the item changed in the meantime, so nothing was written. */
  status: z.enum(['done', 'waiting', 'stale', 'failed']),
  message: z.string(),
  problem: Problem.optional(),
  effects: z.array(EffectView),
});
export type Approval = z.infer<typeof Approval>;

const ById = z.object({ id: Reference });
/** The policy then holds each effect to its own, lower limit. */
const Words = z.string().max(1_000_000);

export const reviewCalls = {
  'review.list': method(Nothing, z.array(ReviewCard)),
  /** Changes a held effect's words, never its target. They pass the policy again. */
  'review.edit': method(
    ById.extend({
      key: Reference,
      title: Words.optional(),
      body: Words.optional(),
      /** For a draft review: the note that `body` is for, counted from 1, in place of the summary. */
      note: z.int().positive().optional(),
      /** Takes that note out. */
      remove: z.boolean().optional(),
    }),
    ReviewCard,
  ),
  /** Answers after the effects' first try. */
  'review.approve': method(ById, Approval),
  'review.reject': method(ById, Done),
};
