import { t } from '../../../core/i18n/index.ts';
import type { Research, Story } from '../../../core/loops/topics.ts';
import { describeProblem, ProblemError, toProblem, type Problem } from '../../../core/problem.ts';
import { fold } from '../../../core/text/plain.ts';
import type { PromptPart } from '../../runtime/prompt.ts';
import { check, MOST_CLAIMS, MOST_QUERIES, MOST_SOURCES, plan, write } from './calls.ts';
import { findingParts, jsonPart, pagesOf, type Finding, type Inquiry } from './inquiry.ts';
import { searchByAccount, searchByAgent, type Haul } from './search.ts';
import { createVetting } from './sources.ts';
import { newQueries, prose } from './words.ts';

const MOST_ROUNDS = 3;

/**
 * Searches, has a separate call name what is missing, and searches for only that. Code decides when to stop.
 * Throws when a search failed and there is nothing to tell, because that is not "nothing new".
 */
export async function investigate(inquiry: Inquiry): Promise<Omit<Research, 'kind' | 'at'>> {
  const note = (text: string): void => inquiry.desk.record({ type: 'note', text });
  const vet = createVetting(inquiry);
  const byAccount = inquiry.accounts.length > 0;
  const findings: Finding[] = [];
  const rounds: string[][] = [];
  let gaps: string[] = [];
  let queries = byAccount ? await firstQueries(inquiry) : [];
  let failure: Problem | undefined;

  for (let round = 1; round <= MOST_ROUNDS; round++) {
    note(t('Round {{round}} of at most {{most}}.', { round, most: MOST_ROUNDS }));
    const brief = round === 1 ? [] : followUp(gaps, queries, rounds.flat());
    const searching = byAccount ? searchByAccount(inquiry, brief, queries) : searchByAgent(inquiry, brief);
    const haul = await (round === 1 ? searching : searching.catch(lostRound));
    rounds.push([...haul.queries]);
    failure ??= haul.failure;

    const vetted = await vet(haul);
    const added = vetted.findings.filter((finding) => isNew(finding, findings));
    findings.push(...added);
    if (findings.length === 0 && vetted.unfounded > 0) gaps = [t('A source for what the agent reported')];
    if (added.length === 0) {
      note(t('This round added nothing, so the search ends.'));
      break;
    }

    const named = await check(inquiry, [
      ...findingParts(findings, true),
      jsonPart('queries already made', rounds.flat()),
    ]);
    const open = named.filter(({ missing }) => prose(missing, 200)).slice(0, MOST_QUERIES);
    gaps = [...new Set(open.map(({ missing }) => prose(missing, 200)))];
    note(
      gaps.length > 0 ? t('Still missing: {{gaps}}', { gaps: gaps.join('; ') }) : t('Nothing is missing.'),
    );
    queries = newQueries(
      open.map(({ query }) => query),
      rounds.flat(),
    );
    if (queries.length === 0) break;
  }

  const stories = findings.length > 0 ? await storiesOf(inquiry, findings) : [];
  if (failure && stories.length === 0) {
    throw new ProblemError({
      ...failure,
      message: t('The search failed. {{cause}}', { cause: failure.message }),
    });
  }
  return { stories, gaps, rounds, failure: failure && describeProblem(failure) };
}

async function firstQueries(inquiry: Inquiry): Promise<string[]> {
  const { subject } = inquiry;
  const planned = newQueries(await plan(inquiry), []).slice(0, MOST_QUERIES);
  return planned.length > 0 ? planned : ['question' in subject ? subject.question : subject.name];
}

/** A later round that runs out of time or answers badly must not cost what the earlier ones found. */
function lostRound(error: unknown): Haul {
  const failure = toProblem(error);
  if (failure.kind !== 'timeout' && failure.kind !== 'bad-answer') throw error;
  return { queries: [], claims: [], results: [], hidesResults: false, failure };
}

function followUp(
  gaps: readonly string[],
  queries: readonly string[],
  made: readonly string[],
): PromptPart[] {
  return [
    jsonPart('gaps', gaps),
    jsonPart('queries to make', queries),
    jsonPart('queries already made', made),
  ];
}

function isNew({ claim, pages }: Finding, before: readonly Finding[]): boolean {
  const same = before.filter((other) => fold(other.claim) === fold(claim));
  return pages.some((page) => !pagesOf(same).includes(page));
}

/** A story stands only on sources that were offered by number. One with none is dropped. */
async function storiesOf(inquiry: Inquiry, findings: readonly Finding[]): Promise<Story[]> {
  const pages = pagesOf(findings);
  const written = await write(inquiry, findingParts(findings, false));
  return written.slice(0, MOST_CLAIMS).flatMap((story) => {
    const headline = prose(story.headline, 200);
    const sources = [...new Set(story.sources)]
      .flatMap((number) => pages[number - 1] ?? [])
      .slice(0, MOST_SOURCES)
      .map(({ url, title, standing }) => ({ url, title, standing }));
    if (headline && sources.length > 0) return [{ headline, text: prose(story.text, 800), sources }];
    inquiry.desk.record({ type: 'withheld', what: headline, why: t('It cites no source.') });
    return [];
  });
}
