import { z } from 'zod';
import { Instant } from '../basics.ts';
import type { DiffPosition } from '../capabilities/changes.ts';
import { t } from '../i18n/index.ts';

/** The review's words are in its `review.draft` effect, where the owner's edits go too. */
export const ReviewDetail = z.object({
  kind: z.literal('mr-review'),
  at: Instant,
  head: z.string(),
  author: z.string(),
  /** Part of the diff was not read. */
  isCut: z.boolean(),
});
export type ReviewDetail = z.infer<typeof ReviewDetail>;

export function reviewOf({ detail }: { readonly detail?: unknown }): ReviewDetail | undefined {
  return ReviewDetail.safeParse(detail).data;
}

/** Where a note stands, as `path:line`. */
export function placeOf({ path, oldPath, line, oldLine }: DiffPosition): string {
  return line ? `${path}:${line}` : t('{{place}} (removed line)', { place: `${oldPath}:${oldLine}` });
}
