import { z } from 'zod';
import { DigestLine } from './digest.ts';
import { Outcome } from './runs.ts';

/** What the other loops have done since a time. Nothing in it is confidential. */
export const Recap = z.object({
  loops: z.array(
    z.object({
      title: z.string(),
      outcomes: z.partialRecord(Outcome, z.number()),
      /** Why its last run failed, or why its run waits. */
      trouble: z.string().optional(),
    }),
  ),
  /** Sender and subject, as the inbox loops reported them. */
  urgentMail: z.array(DigestLine),
  awaitingReview: z.number(),
});
export type Recap = z.infer<typeof Recap>;
