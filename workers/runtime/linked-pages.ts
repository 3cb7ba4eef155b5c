import type { Page } from '../../core/capabilities/pages.ts';
import { t } from '../../core/i18n/index.ts';
import { toProblem, type Problem } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import { accountsWith } from './accounts.ts';
import type { Desk, Turn } from './loop.ts';
import type { PromptPart } from './prompt.ts';
import type { Gap } from './readings.ts';

const MOST_LINKS = 200;
const MOST_PAGES = 5;
const LONGEST_PAGE = 20_000;

export interface LinkedPages {
  readonly pages: readonly Page[];
  /** The addresses of the pages that could not be read. */
  readonly gaps: readonly Gap[];
}

/**
 * The pages that these links lead to in the loop's accounts. A link that no account owns is never fetched,
 * nor is one inside a page. Only a stop is thrown.
 */
export async function readLinkedPages(
  turn: Turn,
  desk: Desk,
  links: readonly string[],
): Promise<LinkedPages> {
  const accounts = accountsWith(turn, 'pages');
  const pages = new Map<string, Page>();
  const gaps: Gap[] = [];
  for (const link of links.slice(0, MOST_LINKS)) {
    if (pages.size + gaps.length === MOST_PAGES) {
      const why = t('Loop X stops at {{most}} linked pages.', { most: MOST_PAGES });
      desk.record({ type: 'withheld', what: t('Any further pages'), why });
      break;
    }
    const found = await readOnAny(turn, accounts, link);
    if (!found) continue;
    if ('problem' in found) {
      gaps.push({ source: link, problem: found.problem });
      desk.record({ type: 'withheld', what: link, why: found.problem.message });
    } else if (!pages.has(found.page.url)) {
      const { account, page } = found;
      const isCut = page.isCut || page.text.length > LONGEST_PAGE;
      pages.set(page.url, { ...page, text: clip(page.text, LONGEST_PAGE), isCut });
      desk.record({ type: 'read', account, what: page.url });
      if (isCut) desk.record({ type: 'withheld', what: page.url, why: t('Only its beginning is read.') });
    }
  }
  return { pages: [...pages.values()], gaps };
}

export function pagePart({ title, url, text, isCut }: Page): PromptPart {
  return {
    what: `linked page${isCut ? ', cut short' : ''}`,
    label: url,
    text: `${title}\n${url}\n\n${text}`,
  };
}

/** An address does not say which workspace it is in, so one account's refusal is not the last word. */
async function readOnAny(
  { job }: Turn,
  accounts: readonly string[],
  link: string,
): Promise<{ account: string; page: Page } | { problem: Problem } | undefined> {
  let problem: Problem | undefined;
  for (const account of accounts) {
    try {
      const page = await (await job.capability(account, 'pages')).pageAt(link);
      if (page) return { account, page };
    } catch (error) {
      job.signal.throwIfAborted();
      problem ??= toProblem(error);
    }
  }
  return problem && { problem };
}
