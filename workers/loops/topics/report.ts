import type { Digest, DigestLine } from '../../../core/digest.ts';
import { plural, sentences, t } from '../../../core/i18n/index.ts';
import { isPartial, siteOf, type Research, type Source, type Story } from '../../../core/loops/topics.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { clip } from '../../../core/text/plain.ts';
import { asDetail } from '../../runtime/desk.ts';

/** News goes out at once. A quiet topic is one line of the run's digest. */
export function topicReport(name: string, research: Research): ItemReport {
  const { stories, gaps } = research;
  const detail = asDetail(research);
  if (stories.length === 0) {
    const missing = gaps.length > 0 && t('Partial. Still missing: {{gaps}}', { gaps: gaps.join('; ') });
    return { outcome: 'quiet', summary: sentences(t('Nothing new today.'), missing), detail };
  }
  const summary = summaryOf(
    research,
    plural(stories.length, '{{count}} new story.', '{{count}} new stories.'),
  );
  return { outcome: 'briefed', summary, detail, briefing: digestOf(name, summary, t('News'), research) };
}

export function answerReport(question: string, research: Research): ItemReport {
  const sources = new Set(research.stories.flatMap((story) => story.sources.map(({ url }) => url))).size;
  const summary = summaryOf(
    research,
    sources > 0
      ? plural(sources, 'Answered from {{count}} source.', 'Answered from {{count}} sources.')
      : t('The search worked, and found no source that answers this.'),
  );
  const briefing = digestOf(clip(question, 200), summary, t('Answer'), research);
  return { outcome: 'answered', summary, detail: asDetail(research), briefing };
}

function summaryOf(research: Research, found: string): string {
  return sentences(found, isPartial(research) && t('This result is partial.'));
}

function digestOf(title: string, summary: string, heading: string, research: Research): Digest {
  const { stories, gaps, failure } = research;
  const sections = [
    { heading, lines: stories.flatMap(linesOf) },
    { heading: t('Still missing'), lines: gaps.map((text) => ({ text })) },
    { heading: t('A search failed'), lines: failure ? [{ text: failure }] : [] },
  ];
  return { title, summary, sections: sections.filter(({ lines }) => lines.length > 0), urgency: 'routine' };
}

/** A line holds one link, so each further source gets a line of its own. */
function linesOf({ headline, text, sources }: Story): DigestLine[] {
  return sources.map((source, index) =>
    index === 0
      ? { text: headline, url: source.url, detail: `${text} (${citation(source)})`.trim() }
      : { text: t('Also: {{source}}', { source: citation(source) }), url: source.url },
  );
}

function citation(source: Source): string {
  const site = siteOf(source);
  return source.standing === 'unverified' ? t('{{site}}, unverified', { site }) : site;
}
