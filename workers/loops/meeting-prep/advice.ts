import { z } from 'zod';
import { instant, MINUTE } from '../../../core/basics.ts';
import { languageName, phrase, t } from '../../../core/i18n/index.ts';
import { LONGEST_FOLLOW_UP, type Notebook } from '../../../core/loops/meeting-prep.ts';
import { clip, clippedLine } from '../../../core/text/plain.ts';
import { pagePart } from '../../runtime/linked-pages.ts';
import type { PromptPart } from '../../runtime/prompt.ts';
import instructions from './instructions.md?raw';
import { keepOnlyOffered } from './links.ts';
import { othersIn } from './people.ts';
import type { Findings, Occasion } from './prepare.ts';
import { timeSpan } from './words.ts';

const MOST_POINTS = 5;
const MOST_FOLLOW_UPS = 3;
const MOST_PEOPLE = 50;
const LONGEST_INVITATION = 12_000;

/** What the agent adds to a brief. */
export const Advice = z.object({
  summary: z.string().trim().min(1),
  points: z.array(z.object({ text: z.string(), url: z.string() })),
  followUps: z.array(z.string()),
});
export type Advice = z.infer<typeof Advice>;

export async function askForAdvice(
  occasion: Occasion,
  findings: Findings,
  notebook: Notebook,
): Promise<Advice> {
  const timeLeft = Date.parse(occasion.meeting.start) - Date.now();
  const answer = await occasion.desk.ask({
    purpose: t('Write the brief'),
    access: { mode: 'sealed' },
    instructions: `${instructions}\nWrite in ${languageName()}. It is now ${instant(Date.now())}.`,
    parts: partsOf(occasion, findings, notebook).filter(({ text }) => text !== ''),
    answer: Advice,
    timeoutMs: Math.min(3 * MINUTE, Math.max(MINUTE, timeLeft / 2)),
    isPrivate: true,
  });
  return checked(answer, findings.offered);
}

function partsOf({ meeting, own, turn }: Occasion, findings: Findings, notebook: Notebook): PromptPart[] {
  const people = othersIn(meeting, own)
    .slice(0, MOST_PEOPLE)
    .map(({ name, address, response }) => `${name} <${address}>, ${response}`);
  const invitation = [
    `Title: ${meeting.title}`,
    `When: ${timeSpan(meeting, turn.timeZone)} (${turn.timeZone})${meeting.recurring ? ', recurring' : ''}`,
    `Where: ${meeting.location}`,
    `Organiser: ${meeting.organiser?.address ?? ''}`,
    `Others: ${people.join('; ')}`,
    '',
    meeting.description,
  ];
  const { work, pages, mail, last, gaps, offered } = findings;
  return [
    { what: phrase('invitation'), text: clip(invitation.join('\n'), LONGEST_INVITATION) },
    ...work.map(({ reference, title, state, url, background }) => ({
      what: reference,
      text: [title, state, url, background].filter(Boolean).join('\n'),
    })),
    ...pages.map(pagePart),
    {
      what: phrase('recent mail'),
      text: mail
        .map(({ receivedAt, sender, subject }) => `${receivedAt} | ${sender} | ${subject}`)
        .join('\n'),
    },
    { what: phrase('last summary'), text: last ? `${last.start}: ${last.text}` : '' },
    { what: phrase('owner’s notes'), text: notebook.notes },
    {
      what: phrase('follow-ups'),
      text: notebook.followUps.map(({ done, text }) => `${done ? 'done' : 'open'}: ${text}`).join('\n'),
    },
    { what: phrase('sources that could not be read'), text: gaps.map(({ source }) => source).join('\n') },
    { what: phrase('links you may cite'), text: [...offered].join('\n') },
  ];
}

function checked({ summary, points, followUps }: Advice, offered: ReadonlySet<string>): Advice {
  // Cut and cleaned first: a hidden character or a cut must not turn a checked link into another.
  const clean = (text: string, limit: number): string => keepOnlyOffered(clippedLine(text, limit), offered);
  return {
    summary: clean(summary, 900),
    points: points
      .map(({ text, url }) => ({ text: clean(text, 400), url: offered.has(url) ? url : '' }))
      .filter(({ text }) => text !== '')
      .slice(0, MOST_POINTS),
    followUps: followUps
      .map((text) => clean(text, LONGEST_FOLLOW_UP))
      .filter(Boolean)
      .slice(0, MOST_FOLLOW_UPS),
  };
}
