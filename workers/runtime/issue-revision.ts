import { shortHash } from '../../connectors/short-hash.ts';
import type { Issue, IssueComment } from '../../core/capabilities/issues.ts';

/**
 * Changes only when a person adds something: a comment, or new words in the title or description.
 * Labels, ticked boxes, bots and Loop X's own notes leave it as it is.
 */
export function issueRevision(
  issue: Pick<Issue, 'title' | 'body'>,
  comments: readonly IssueComment[],
): string {
  const words = `${issue.title}\n${issue.body}`.replace(/\[x\]/gi, '[ ]').replace(/\s+/g, ' ').trim();
  const lastComment = comments.findLast(({ origin }) => origin === 'person')?.id ?? '';
  return shortHash(`${lastComment}\n${words}`);
}
