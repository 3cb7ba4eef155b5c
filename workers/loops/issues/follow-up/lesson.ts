import type { Thread } from '../../../../core/capabilities/changes.ts';
import type { OpenedChange } from '../../../../core/loops/follow-up.ts';
import { clip, clippedLine } from '../../../../core/text/plain.ts';
import { isInternal } from './threads.ts';

const MOST_REMARKS = 2;
const LONGEST_REMARK = 140;

/**
 * What an ended change teaches, with no model. `threads` hold only the words of people who may push. The title
 * is left out, and so is what they quote, since either may be an outsider's.
 */
export function lessonOf(
  { reference, files }: Pick<OpenedChange, 'reference' | 'files'>,
  state: OpenedChange['state'],
  threads: readonly Thread[],
): string | undefined {
  if (state !== 'merged' && state !== 'closed') return undefined;
  const said = threads
    .filter((thread) => !isInternal(thread))
    .flatMap(({ comments }) => comments.filter(({ origin }) => origin === 'person'))
    .toSorted((one, other) => one.createdAt.localeCompare(other.createdAt))
    .map(({ body }) =>
      clippedLine(body.replace(/^[ \t]*>>>[^]*?^[ \t]*>>>|^[ \t]*>.*(?:\n.+)*/gm, ''), LONGEST_REMARK),
    )
    .filter(Boolean);
  // Always the same words, so that a run of easy merges does not crowd out the other lessons.
  if (state === 'merged' && said.length === 0)
    return 'Earlier changes of yours here were merged with no remark.';

  // A review's first remarks say what was missing, and a refusal's last say why.
  const remarks = state === 'merged' ? said.slice(0, MOST_REMARKS) : said.slice(-MOST_REMARKS);
  const change = clip(`Your change ${reference}${files.length > 0 ? ` to ${files.join(', ')}` : ''}`, 150);
  const fate = state === 'merged' ? 'was merged after review' : 'was closed unmerged';
  const quoted = remarks.map((remark) => `“${remark}”`).join(' ');
  return `${change} ${fate}.${quoted && ` Reviewers said: ${quoted}`}`;
}
