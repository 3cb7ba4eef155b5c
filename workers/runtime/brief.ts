import { instant } from '../../core/basics.ts';
import type { Digest, DigestLine } from '../../core/digest.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { describeProblem, isTransient } from '../../core/problem.ts';
import type { ItemReport } from '../../core/runs.ts';
import { dayOf } from '../../core/schedule.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { Gap } from './readings.ts';
import type { Discovery, Turn } from './loop.ts';

// For loops whose every run is one brief, written by code from whichever sources answer.

const LONGEST_TITLE = 140;

type Section = Digest['sections'][number];

export interface Brief {
  readonly title: string;
  readonly summary: string;
  readonly sections: readonly Section[];
  readonly gaps: readonly Gap[];
  readonly memory?: ItemReport['memory'];
}

/** A confidential entry gives only its reference, since a brief leaves the app. */
export function lineFor(
  entry: { reference: string; title: string; url?: string; confidential?: boolean },
  detail?: string,
): DigestLine {
  const { reference, title, url, confidential } = entry;
  // A tracker may spell the title out in the address.
  if (confidential) return { text: reference, detail };
  return { text: `${reference} ${clippedLine(title, LONGEST_TITLE)}`, url, detail };
}

export function section(heading: string, lines: readonly DigestLine[], most: number): Section {
  const more = lines.length - most;
  const rest = more > 0 ? [{ text: plural(more, 'And {{count}} more', 'And {{count}} more') }] : [];
  return { heading, lines: [...lines.slice(0, most), ...rest] };
}

/** The brief goes out without the sources that failed, and names them. */
export function discoveryOf(turn: Turn, { title, summary, sections, gaps, memory }: Brief): Discovery {
  const now = Date.now();
  const day = dayOf(now, turn.timeZone);
  const item = { key: day, revision: instant(now), reference: day, title, confidential: false };
  const named = new Map(gaps.map(({ source, problem }) => [source, describeProblem(problem)]));
  const missing = {
    heading: t('Could not read'),
    lines: [...named].map(([text, detail]) => ({ text, detail })),
  };
  const briefing: Digest = {
    title,
    summary,
    sections: [...sections, missing].filter(({ lines }) => lines.length > 0),
    urgency: 'routine',
  };
  const work = async (): Promise<ItemReport> => ({ outcome: 'briefed', summary, briefing, memory });
  // One that will not pass by itself also becomes an alert. The others must not make the run wait.
  const problems = gaps.map(({ problem }) => problem).filter((problem) => !isTransient(problem));
  return {
    leads: [{ ...item, source: 'brief', open: async () => ({ item, work }) }],
    problems,
    sources: problems.length + 1,
    limit: 1,
  };
}
