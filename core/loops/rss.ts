import { z } from 'zod';
import type { ItemView } from '../api/runs.ts';
import { Instant, Reference } from '../basics.ts';
import { Done, method } from '../protocol/rpc.ts';

export const Thumb = z.enum(['up', 'down']);
export type Thumb = z.infer<typeof Thumb>;

/** An entry that went out. All but its reason and score comes from the feed. */
export const ChosenEntry = z.object({
  id: z.string(),
  title: z.string(),
  url: z.string().optional(),
  publishedAt: Instant.optional(),
  feed: z.string(),
  feedId: z.string(),
  /** Other feeds that had the same story. */
  alsoIn: z.array(z.string()),
  score: z.number(),
  reason: z.string(),
  thumb: Thumb.optional(),
});
export type ChosenEntry = z.infer<typeof ChosenEntry>;

export const FeedDigest = z.object({
  kind: z.literal('rss'),
  at: Instant,
  entries: z.array(ChosenEntry),
  /** The first of the feeds that could not be read, and how many there were in all. */
  failures: z.array(z.object({ feed: z.string(), cause: z.string() })),
  failed: z.number(),
});
export type FeedDigest = z.infer<typeof FeedDigest>;

export function feedDigestOf({ detail }: Pick<ItemView, 'detail'>): FeedDigest | undefined {
  return FeedDigest.safeParse(detail).data;
}

export const rssActions = {
  /** Without a thumb, it takes back the earlier one. */
  rate: method(z.object({ entry: Reference, thumb: Thumb.optional() }), Done),
};
