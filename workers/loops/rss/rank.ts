import { z } from 'zod';
import { MINUTE } from '../../../core/basics.ts';
import { languageName, phrase, t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import { withoutAddresses } from '../../../core/text/addresses.ts';
import type { Desk } from '../../runtime/loop.ts';
import { jsonLines } from '../../runtime/prompt.ts';
import instructions from './instructions.md?raw';
import type { Story } from './stories.ts';
import { leaningTo, type Taste } from './taste.ts';

const BATCH = 100;
const THUMBS_SHOWN = 60;
const LONGEST_REASON = 200;
const TIME_ALLOWED = 10 * MINUTE;

const Answer = z.object({
  entries: z.array(z.object({ id: z.string(), score: z.number(), reason: z.string(), sameAs: z.string() })),
});

export interface Scored extends Story {
  readonly score: number;
  readonly reason: string;
  /** Another feed's entry that the model took for the same story. */
  readonly twin?: Story;
}

interface Reader {
  readonly interests: string;
  readonly taste: Taste;
  /** As YYYY-MM-DD, in the loop's zone. */
  readonly today: string;
}

/** The stories that the model scored, best first. Equal scores keep their fair order. */
export async function scoreStories(desk: Desk, stories: readonly Story[], reader: Reader): Promise<Scored[]> {
  const scored: Scored[] = [];
  for (let from = 0; from < stories.length; from += BATCH)
    scored.push(...(await scoreBatch(desk, stories.slice(from, from + BATCH), reader)));
  return scored.toSorted((a, b) => b.score - a.score);
}

/** The first `count`, where of two tellings of a story only the better one stays. */
export function bestOf(scored: readonly Scored[], count: number): Scored[] {
  const best: Scored[] = [];
  const originalOf = ({ twin, entry }: Scored) => twin?.entry ?? entry;
  for (const story of scored) {
    const same = best.find(
      (one) =>
        originalOf(one) === originalOf(story) ||
        one.twin?.entry === story.entry ||
        story.twin?.entry === one.entry,
    );
    if (same) same.alsoIn.add(story.feed);
    else if (best.length < count) best.push(story);
  }
  return best;
}

async function scoreBatch(
  desk: Desk,
  stories: readonly Story[],
  { interests, taste, today }: Reader,
): Promise<Scored[]> {
  const byId = new Map(stories.map((story, index) => [`e${index + 1}`, story]));
  // The model sees no link, so it has none to change.
  const entries = [...byId].map(([id, { feed, entry }]) => ({
    id,
    feed: feed.name,
    title: entry.title,
    published: entry.publishedAt?.slice(0, 10),
    summary: entry.summary,
  }));
  const thumbs = taste.slice(-THUMBS_SHOWN).map(({ thumb, feed, title }) => ({ thumb, feed, title }));
  const answer = await desk.ask({
    purpose: t('Score entries'),
    access: { mode: 'sealed' },
    instructions: [
      instructions,
      `Write each reason in ${languageName()}. Today is ${today}.`,
      '## The owner’s interests',
      interests || 'They have named none. Prefer what is new, substantial and of lasting use.',
    ].join('\n\n'),
    parts: [
      ...(thumbs.length > 0 ? [{ what: phrase('thumbs'), text: jsonLines(thumbs) }] : []),
      { what: phrase('entries'), text: jsonLines(entries) },
    ],
    answer: Answer,
    timeoutMs: TIME_ALLOWED,
  });

  const scored = [...byId].flatMap(([id, story]): Scored[] => {
    const verdict = answer.entries.find((one) => one.id.trim() === id);
    if (!verdict) return [];
    const twin = byId.get(verdict.sameAs.trim());
    const score = Math.max(0, Math.min(100, verdict.score)) + leaningTo(story.feed.id, taste);
    return [
      {
        ...story,
        score,
        reason: withoutAddresses(verdict.reason, LONGEST_REASON),
        twin: twin?.feed === story.feed ? undefined : twin,
      },
    ];
  });
  return scored.length > 0
    ? scored
    : fail('bad-answer', t('The model scored none of the entries that it was given.'));
}
