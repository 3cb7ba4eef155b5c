import { phrase, plural, t } from '../../../core/i18n/index.ts';
import { inertMarkdown } from '../../../core/text/inert.ts';
import { clip, clippedLine } from '../../../core/text/plain.ts';
import type { Finding } from './findings.ts';
import { isCutShort, type Reading, type Unread } from './reading.ts';

const MOST_NAMED = 20;
const LONGEST_PROSE = 1500;

const SEVERITIES: Readonly<Record<Finding['severity'], string>> = {
  bug: phrase('Bug'),
  risk: phrase('Risk'),
  suggestion: phrase('Suggestion'),
  question: phrase('Question'),
};

export const WHY_UNREAD: Readonly<Record<Unread['why'], string>> = {
  skipped: phrase('left unread by the loop’s settings'),
  withheld: phrase('binary, or too large for the service to show'),
  'too-long': phrase('not read, because the diff is too long'),
  partly: phrase('read only in part'),
};

/** Made inert piece by piece, so that an open fence in one cannot swallow what Loop X says after it. */
export function prose(text: string): string {
  return inertMarkdown(clip(text.trim(), LONGEST_PROSE));
}

export function noteText({ severity, text }: Finding, place = ''): string {
  const heading = [`**${t(SEVERITIES[severity])}**`, place && asCode(place)].filter(Boolean).join(' · ');
  return `${heading}\n\n${prose(text)}`;
}

/** What was not read is declared by code, whatever the model says or omits. */
export function summaryText(
  summary: string,
  loose: readonly string[],
  reading: Reading,
  head: string,
): string {
  return [
    isCutShort(reading) && `**${t('This review covers only part of the diff.')}**`,
    prose(summary),
    ...loose,
    unreadText(reading),
    '---',
    `_${t('Drafted by Loop X, an AI agent, from the diff at commit {{head}}.', { head })}_`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function unreadText({ unread, isListCut }: Reading): string {
  const more = unread.length - MOST_NAMED;
  const rows = [
    ...unread.slice(0, MOST_NAMED).map(({ path, why }) => `${asCode(path)}: ${t(WHY_UNREAD[why])}`),
    more > 0 && plural(more, '{{count}} more file', '{{count}} more files'),
    isListCut && t('Files beyond those that the service lists'),
  ].filter(Boolean);
  return rows.length > 0 ? [`**${t('Not reviewed')}**\n`, ...rows.map((row) => `- ${row}`)].join('\n') : '';
}

function asCode(path: string): string {
  return `\`${clippedLine(path, 300).replaceAll('`', "'")}\``;
}
