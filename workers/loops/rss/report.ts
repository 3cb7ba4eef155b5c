import { instant } from '../../../core/basics.ts';
import type { Digest } from '../../../core/digest.ts';
import { plural, sentences, t } from '../../../core/i18n/index.ts';
import type { FeedDigest } from '../../../core/loops/rss.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { asDetail } from '../../runtime/desk.ts';
import type { FeedNews } from './gather.ts';
import { markOf } from './notes.ts';
import type { Scored } from './rank.ts';

const MOST_FAILURES_NAMED = 10;
const MOST_OTHER_FEEDS = 3;

interface Findings {
  readonly feeds: readonly FeedNews[];
  readonly best: readonly Scored[];
  readonly scored: number;
  /** Shown to the model, which gave them no score. */
  readonly passedOver: number;
  readonly overCap: number;
}

export function reportOf(title: string, findings: Findings, now: number): ItemReport {
  const [summary, detail] = [summaryOf(findings), detailOf(findings, now)];
  return {
    outcome: 'briefed',
    summary,
    detail: asDetail(detail),
    briefing: briefingOf(title, summary, detail),
  };
}

function detailOf({ feeds, best }: Findings, now: number): FeedDigest {
  const failures = feeds.flatMap(({ name, problem }) =>
    problem ? { feed: name, cause: problem.message } : [],
  );
  return {
    kind: 'rss',
    at: instant(now),
    entries: best.map(({ entry, feed, alsoIn, score, reason }) => ({
      id: markOf(feed.id + entry.id).slice(0, 8),
      title: entry.title,
      url: entry.url,
      publishedAt: entry.publishedAt,
      feed: feed.name,
      feedId: feed.id,
      alsoIn: [...alsoIn]
        .filter((other) => other !== feed)
        .map(({ name }) => name)
        .slice(0, MOST_OTHER_FEEDS),
      score,
      reason,
    })),
    failures: failures.slice(0, MOST_FAILURES_NAMED),
    failed: failures.length,
  };
}

function summaryOf({ feeds, best, scored, passedOver, overCap }: Findings): string {
  const failed = feeds.filter(({ problem }) => problem).length;
  return sentences(
    countSentence(best.length, scored),
    overCap > 0 &&
      plural(
        overCap,
        '{{count}} more was over the cap and was not scored.',
        '{{count}} more were over the cap and were not scored.',
      ),
    passedOver > 0 &&
      plural(
        passedOver,
        'The model gave {{count}} entry no score.',
        'The model gave {{count}} entries no score.',
      ),
    failed > 0 && plural(failed, '{{count}} feed could not be read.', '{{count}} feeds could not be read.'),
  );
}

function countSentence(best: number, scored: number): string {
  if (best === 0) return t('Nothing new in the feeds that could be read.');
  if (best === scored) return plural(scored, '{{count}} new entry.', '{{count}} new entries.');
  return t('The best {{best}} of {{scored}} new entries.', { best, scored });
}

function briefingOf(title: string, summary: string, { entries, failures, failed }: FeedDigest): Digest {
  const unnamed = failed - failures.length;
  const others = plural(
    unnamed,
    '{{count}} more is listed in Connectors.',
    '{{count}} more are listed in Connectors.',
  );
  const sections = [
    {
      heading: t('Worth reading'),
      lines: entries.map(({ title: text, url, reason, feed }) => ({
        text,
        url,
        detail: [reason, feed].filter(Boolean).join(' · '),
      })),
    },
    {
      heading: t('Could not read'),
      lines: [
        ...failures.map(({ feed, cause }) => ({ text: feed, detail: cause })),
        ...(unnamed > 0 ? [{ text: others }] : []),
      ],
    },
  ];
  return { title, summary, sections: sections.filter(({ lines }) => lines.length > 0), urgency: 'routine' };
}
