import type { ChangeState } from '../../../core/capabilities/code.ts';
import type { Issue, IssueComment } from '../../../core/capabilities/issues.ts';
import { phrase, plural, t } from '../../../core/i18n/index.ts';
import { isTransient } from '../../../core/problem.ts';
import { clip, clippedLine } from '../../../core/text/plain.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import { isGap, tryToRead, type Gap } from '../../runtime/readings.ts';
import type { Occasion } from './prepare.ts';
import { listOf } from './words.ts';

const MOST_LINKS = 50;
const MOST_WORK = 12;
const LONGEST_TEXT = 1500;
const NEWEST_COMMENTS = 3;

const STATES = { open: phrase('Open|state'), merged: phrase('Merged'), closed: phrase('Closed') };
const CHECKS = {
  passed: phrase('Checks passed'),
  failed: phrase('Checks failed'),
  running: phrase('Checks running'),
};

/** An issue or a merge request as it stands now. All of it may reach a channel. */
export interface LinkedWork {
  readonly reference: string;
  readonly title: string;
  readonly state: string;
  readonly url?: string;
  /** More about it, for the agent. */
  readonly background: string;
}

/** Asks each of the owner's trackers about each link. A link that none of them owns is never fetched. */
export async function readLinkedWork(
  occasion: Occasion,
  links: readonly string[],
): Promise<{ work: LinkedWork[]; gaps: Gap[] }> {
  const { turn } = occasion;
  const accounts = new Set([...accountsWith(turn, 'issues'), ...accountsWith(turn, 'code')]);
  const read = await Promise.all([...accounts].map((account) => readOn(occasion, account, links)));
  const work = new Map(read.flatMap((each) => each.work).map((each) => [each.url ?? each.reference, each]));
  return { work: [...work.values()], gaps: read.flatMap(({ gaps }) => gaps) };
}

async function readOn(
  occasion: Occasion,
  account: string,
  links: readonly string[],
): Promise<{ work: LinkedWork[]; gaps: Gap[] }> {
  const work: LinkedWork[] = [];
  const gaps: Gap[] = [];
  for (const link of links.slice(0, MOST_LINKS)) {
    if (work.length === MOST_WORK) break;
    const reading = await tryToRead(occasion.turn, account, () => readLink(occasion, account, link));
    if (!isGap(reading)) {
      if (reading.value) work.push(reading.value);
    } else if (isTransient(reading.problem) || reading.problem.kind === 'signed-out') {
      return { work, gaps: [...gaps, reading] };
    } else {
      gaps.push({ ...reading, source: link });
    }
  }
  return { work, gaps };
}

async function readLink(
  { turn, desk }: Occasion,
  account: string,
  link: string,
): Promise<LinkedWork | undefined> {
  const { issues, code } = await turn.job.connection(account);
  const change = await code?.changeAt?.(link);
  if (change) {
    desk.record({ type: 'read', account, what: change.reference });
    return ofChange(change);
  }
  const ref = await issues?.locate(link);
  if (!issues || !ref) return undefined;
  const issue = await issues.issue(ref);
  desk.record({ type: 'read', account, what: issue.reference });
  if (!issue.confidential) return ofIssue(issue, await issues.comments(ref));

  // The brief goes to channels, and so may whatever the agent is shown.
  const { reference, url, open } = issue;
  desk.record({
    type: 'withheld',
    what: reference,
    why: t('It is confidential, so only its state is used.'),
  });
  const state = listOf([t(open ? STATES.open : STATES.closed), t('Confidential')]);
  return { reference, url, title: '', state, background: '' };
}

function ofIssue(issue: Issue, comments: readonly IssueComment[]): LinkedWork {
  const said = comments.filter(({ internal, origin }) => !internal && origin !== 'bot');
  const newest = said
    .slice(-NEWEST_COMMENTS)
    .map(({ author, createdAt, body }) => `${author}, ${createdAt}: ${clip(body, LONGEST_TEXT)}`);
  return {
    reference: issue.reference,
    title: issue.title,
    url: issue.url,
    state: listOf([
      t(issue.open ? STATES.open : STATES.closed),
      clippedLine(issue.labels.join(', '), 120),
      said.length > 0 && plural(said.length, '{{count}} comment', '{{count}} comments'),
    ]),
    background: [clip(issue.body, LONGEST_TEXT), ...newest].join('\n\n'),
  };
}

function ofChange(change: ChangeState): LinkedWork {
  const { reference, title, url, state, draft, hasConflicts, checks, description } = change;
  const whileOpen = [draft && t('Draft'), checks && t(CHECKS[checks]), hasConflicts && t('Has conflicts')];
  return {
    reference,
    title,
    url,
    state: listOf([t(STATES[state]), ...(state === 'open' ? whileOpen : [])]),
    background: clip(description, LONGEST_TEXT),
  };
}
