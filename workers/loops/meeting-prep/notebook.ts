import { z } from 'zod';
import { shortHash } from '../../../connectors/short-hash.ts';
import { Instant } from '../../../core/basics.ts';
import type { FollowUp, Notebook } from '../../../core/loops/meeting-prep.ts';
import type { Turn } from '../../runtime/loop.ts';
import type { Meeting } from './diary.ts';

// A series has three notes. Runs write only its history, and the owner's actions only the other two,
// so neither can overwrite what the other wrote meanwhile.

const KEPT_SUMMARIES = 3;
const MOST_SUGGESTIONS = 10;

const Summary = z.object({ start: Instant, text: z.string() });
export type Summary = z.infer<typeof Summary>;

const History = z.object({ summaries: z.array(Summary), suggested: z.array(z.string()) });
type History = z.infer<typeof History>;

const Decisions = z.object({
  added: z.array(z.string()),
  /** By id, oldest first. */
  done: z.array(z.string()),
  removed: z.array(z.string()),
});
export type Decisions = z.infer<typeof Decisions>;

export interface Series {
  readonly history: History;
  readonly notes: string;
  readonly decisions: Decisions;
}

export async function recallSeries(turn: Turn, series: string): Promise<Series> {
  const [
    history = { summaries: [], suggested: [] },
    notes = '',
    decisions = { added: [], done: [], removed: [] },
  ] = await Promise.all([
    turn.recall(`history/${series}`, History),
    turn.recall(`owner/notes/${series}`, z.string()),
    turn.recall(`owner/follow-ups/${series}`, Decisions),
  ]);
  return { history, notes, decisions };
}

export function saveNotes(turn: Turn, series: string, notes: string): Promise<void> {
  return turn.remember(`owner/notes/${series}`, notes || null);
}

export function saveDecisions(turn: Turn, series: string, decisions: Decisions): Promise<void> {
  return turn.remember(`owner/follow-ups/${series}`, decisions);
}

/** From its words, so that one which the agent suggests again stays ticked. */
export function followUpId(text: string): string {
  return shortHash(text.toLowerCase().replace(/[\s.。\u2060]+/g, ''), 6);
}

export function notebookOf({ history, notes, decisions }: Series): Notebook {
  const entry =
    (origin: FollowUp['origin']) =>
    (text: string): [string, FollowUp] => {
      const id = followUpId(text);
      return [id, { id, text, origin, done: decisions.done.includes(id) }];
    };
  const all = new Map([...history.suggested.map(entry('agent')), ...decisions.added.map(entry('owner'))]);
  return { notes, followUps: [...all.values()].filter(({ id }) => !decisions.removed.includes(id)) };
}

/** A brief for a time that has not come was for this same meeting, before it moved. */
export function lastSummary({ history }: Series, meeting: Meeting): Summary | undefined {
  const before = Math.min(Date.now(), Date.parse(meeting.start));
  return meeting.recurring
    ? history.summaries.findLast(({ start }) => Date.parse(start) < before)
    : undefined;
}

/** The series once this brief is out. Suggestions that were dealt with are let go. */
export function afterBrief(
  series: Series,
  meeting: Meeting,
  summary: string,
  suggested: readonly string[],
): Series {
  const { history, decisions } = series;
  const others = history.summaries.filter(({ start }) => !summary || start !== meeting.start);
  const summaries = summary ? [...others, { start: meeting.start, text: summary }] : others;
  const settled = new Set([...decisions.done, ...decisions.removed]);
  const open = new Map([...history.suggested, ...suggested].map((text) => [followUpId(text), text]));
  return {
    ...series,
    history: {
      summaries: summaries.slice(-KEPT_SUMMARIES),
      suggested: [...open]
        .flatMap(([id, text]) => (settled.has(id) ? [] : [text]))
        .slice(0, MOST_SUGGESTIONS),
    },
  };
}

/** For the report, which commits it together with the brief. */
export function historyNote(id: string, { history }: Series): Record<string, History> {
  return { [`history/${id}`]: history };
}
