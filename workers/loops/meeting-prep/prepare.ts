import { AGENTS } from '../../../core/agents.ts';
import type { Page } from '../../../core/capabilities/pages.ts';
import { t } from '../../../core/i18n/index.ts';
import type { MeetingDetail } from '../../../core/loops/meeting-prep.ts';
import { toProblem } from '../../../core/problem.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { linksIn } from '../../../core/text/links.ts';
import { readLinkedPages, type LinkedPages } from '../../runtime/linked-pages.ts';
import type { Desk, Turn } from '../../runtime/loop.ts';
import { isGap, tryToRead, type Gap } from '../../runtime/readings.ts';
import { askForAdvice } from './advice.ts';
import { writeBrief } from './brief.ts';
import type { Meeting } from './diary.ts';
import { readLinkedWork, type LinkedWork } from './linked-work.ts';
import { unwrapped } from './links.ts';
import type { MeetingSettings } from './manifest.ts';
import { afterBrief, historyNote, lastSummary, notebookOf, recallSeries, type Summary } from './notebook.ts';
import type { Own } from './people.ts';
import { readRecentMail, type MailLine } from './recent-mail.ts';

const MOST_OFFERED = 80;

/** One meeting whose brief is due. */
export interface Occasion {
  readonly turn: Turn;
  readonly desk: Desk;
  readonly settings: MeetingSettings;
  readonly meeting: Meeting;
  readonly own: Own;
  /** The accounts that have failed already. */
  readonly gaps: readonly Gap[];
}

export interface Findings {
  readonly work: readonly LinkedWork[];
  readonly pages: readonly Page[];
  readonly mail: readonly MailLine[];
  readonly last: Summary | undefined;
  readonly gaps: readonly Gap[];
  /** The links that the agent may cite. */
  readonly offered: ReadonlySet<string>;
}

/** Ends in a brief whatever fails on the way, the agent included, unless the run is stopped. */
export async function prepare(occasion: Occasion): Promise<ItemReport> {
  const { turn, meeting } = occasion;
  const { series: id, recurring, start, end } = meeting;
  const before = await recallSeries(turn, id);
  const findings = await gather(occasion, before.notes, lastSummary(before, meeting));

  const gaps = [...findings.gaps];
  const advice = await askForAdvice(occasion, findings, notebookOf(before)).catch((error: unknown) => {
    turn.job.signal.throwIfAborted();
    gaps.push({ source: AGENTS[turn.agent].title, problem: toProblem(error) });
    return undefined;
  });

  // Read again, since the owner may have ticked something off while the agent wrote.
  const series = afterBrief(
    await recallSeries(turn, id),
    meeting,
    advice?.summary ?? '',
    advice?.followUps ?? [],
  );
  const briefing = writeBrief(occasion, { ...findings, gaps }, notebookOf(series), advice);
  const detail: MeetingDetail = { kind: 'meeting-prep', series: id, recurring, start, end };
  return { outcome: 'briefed', summary: briefing.summary, briefing, detail, memory: historyNote(id, series) };
}

async function gather(occasion: Occasion, notes: string, last: Summary | undefined): Promise<Findings> {
  const { title, description, location, joinUrl, url } = occasion.meeting;
  const invited = [...new Set(linksIn([title, location, description, url].join('\n')).map(unwrapped))];
  const [{ work, gaps: workGaps }, { mail, gaps: mailGaps }, { pages, gaps: pageGaps }] = await Promise.all([
    readLinkedWork(occasion, invited),
    readRecentMail(occasion),
    readPagesInTime(occasion, invited),
  ]);
  const links = [...[...work, ...pages].map((each) => each.url), joinUrl, ...linksIn(notes), ...invited];
  const offered = new Set(links.filter((link) => link !== undefined).slice(0, MOST_OFFERED));
  return {
    work,
    pages,
    mail,
    last,
    offered,
    gaps: [...occasion.gaps, ...workGaps, ...pageGaps, ...mailGaps],
  };
}

async function readPagesInTime({ turn, desk }: Occasion, links: readonly string[]): Promise<LinkedPages> {
  const reading = await tryToRead(turn, t('Linked pages'), () => readLinkedPages(turn, desk, links));
  return isGap(reading) ? { pages: [], gaps: [reading] } : reading.value;
}
