import type { Digest, DigestLine } from '../../../core/digest.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import type { Notebook } from '../../../core/loops/meeting-prep.ts';
import { describeProblem } from '../../../core/problem.ts';
import { linksIn } from '../../../core/text/links.ts';
import { clippedLine } from '../../../core/text/plain.ts';
import type { Advice } from './advice.ts';
import { keepOffered, unwrapped } from './links.ts';
import { othersIn } from './people.ts';
import type { Findings, Occasion } from './prepare.ts';
import { day, dayAndTime, listOf, timeSpan, titleOf } from './words.ts';

const NAMED_PEOPLE = 8;
const AGENDA_LINES = 15;
/** Meet, Teams and Zoom rule off their dial-in details, which are no part of the agenda. */
const DIAL_IN = /^(?:-::~[:~-]{10,}|_{30,}|[─~=]{10,})\s*$/m;
const BULLET = /^\s*[-*•·]\s+/;

/** The whole brief. Only the summary and the points are the agent's, so it stands without them. */
export function writeBrief(
  occasion: Occasion,
  { work, pages, mail, last, gaps, offered }: Findings,
  notebook: Notebook,
  advice: Advice | undefined,
): Digest {
  const { meeting, turn } = occasion;
  const quote = (text: string, limit: number): string => keepOffered(clippedLine(text, limit), offered);
  const sections: [string, DigestLine[]][] = [
    [t('Meeting'), particulars(occasion)],
    [t('Worth raising'), advice?.points.map(({ text, url }) => ({ text, url: url || undefined })) ?? []],
    [t('Agenda'), agendaOf(meeting.description)],
    [
      t('Linked work'),
      work.map(({ reference, title, state, url }) => ({
        text: `${reference} ${quote(title, 200)}`.trim(),
        detail: quote(state, 300),
        url,
      })),
    ],
    [t('Linked pages'), pages.map(({ title, url }) => ({ text: quote(title, 200) || url, url }))],
    [
      t('Recent mail'),
      mail.map(({ subject, sender, receivedAt, url }) => ({
        text: quote(subject, 200) || t('No subject'),
        detail: listOf([quote(sender, 160), day(receivedAt, turn.timeZone)]),
        url,
      })),
    ],
    [t('Last time'), last ? [{ text: last.text, detail: day(last.start, turn.timeZone) }] : []],
    [t('Open follow-ups'), notebook.followUps.filter(({ done }) => !done).map(({ text }) => ({ text }))],
    [t('Your notes'), linesOf(notebook.notes).map((text) => ({ text }))],
    [
      t('Not available for this brief'),
      gaps.map(({ source, problem }) => ({
        text: source,
        detail: clippedLine(describeProblem(problem), 400),
      })),
    ],
  ];
  const values = { title: titleOf(meeting), time: dayAndTime(meeting.start, turn.timeZone) };
  return {
    title: t('{{title}}, {{time}}', values),
    summary: advice?.summary ?? t('The agent could not write a summary, so these are the facts alone.'),
    sections: sections
      .filter(([, lines]) => lines.length > 0)
      .map(([heading, lines]) => ({ heading, lines })),
    urgency: 'urgent',
  };
}

function particulars({ meeting, own, turn, gaps }: Occasion): DigestLine[] {
  const { location, joinUrl, url, account } = meeting;
  const people = othersIn(meeting, own).filter(({ response }) => response !== 'declined');
  const names = people
    .slice(0, NAMED_PEOPLE)
    .map(({ name, address }) => clippedLine(name || address, 60))
    .join(', ');
  const more = people.length - NAMED_PEOPLE;
  const isStale = gaps.some(({ source }) => source === account);
  return [
    {
      text: timeSpan(meeting, turn.timeZone),
      detail: isStale ? t('As the calendar had it when it was last read.') : undefined,
      url,
    },
    {
      text:
        more > 0
          ? plural(more, 'With {{names}} and {{count}} other', 'With {{names}} and {{count}} others', {
              names,
            })
          : t('With {{names}}', { names }),
    },
    ...(location && location !== joinUrl ? [{ text: clippedLine(location, 300) }] : []),
    ...(joinUrl ? [{ text: t('Join the call'), url: joinUrl }] : []),
  ];
}

function agendaOf(description: string): DigestLine[] {
  const [agenda = ''] = description.split(DIAL_IN);
  const lines = linesOf(agenda).map(agendaLine);
  if (lines.length === 0) return [{ text: t('The invitation has no agenda.') }];
  const more = lines.length - AGENDA_LINES;
  if (more <= 0) return lines;
  const text = plural(
    more,
    'The invitation has {{count}} more line.',
    'The invitation has {{count}} more lines.',
  );
  return [...lines.slice(0, AGENDA_LINES), { text }];
}

/** A line that ends in its only link becomes that link. */
function agendaLine(line: string): DigestLine {
  const [link, another] = linksIn(line);
  if (!link || another || !line.endsWith(link)) return { text: clippedLine(line, 500) };
  const url = unwrapped(link);
  const label = line
    .slice(0, -link.length)
    .replace(/[:：] ?$/, '')
    .trim();
  return { text: clippedLine(label || url, 500), url };
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(BULLET, '').trim())
    .filter(Boolean);
}
