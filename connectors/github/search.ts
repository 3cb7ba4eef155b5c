import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import { listTooLong, unexpectedAnswer } from '../http/problems.ts';
import { IssueReply } from './replies.ts';
import { PAGE, type Session } from './session.ts';

const Found = z.object({
  total_count: z.number(),
  incomplete_results: z.boolean(),
  items: IssueReply.extend({ repository_url: z.string() }).array(),
});

const MOST_RESULTS = 1000;

/** Open issues or pull requests, in every repository. Some tokens may search for only one kind at a time. */
export async function searchOpen(
  { api, read, transport, host }: Session,
  kind: 'issue' | 'pr',
  filter: string,
): Promise<(IssueReply & { path: string })[]> {
  const q = `is:${kind} is:open archived:false ${filter}`;
  const found = await read(
    Found,
    api.search.issuesAndPullRequests({ ...PAGE, q, sort: 'created', order: 'asc' }),
  );
  if (found.incomplete_results) {
    throw transport.error({
      kind: 'unavailable',
      message: t('The search on {{host}} ran out of time and may have missed some.', { host }),
      fix: t('Loop X waits and tries again.'),
    });
  }
  if (found.total_count > MOST_RESULTS) throw transport.error(listTooLong(host));
  return [...new Map(found.items.map((item) => [item.html_url, item])).values()].map((item) => {
    const [, path] = /\/repos\/([^/]+\/[^/]+)$/.exec(item.repository_url) ?? [];
    if (!path) throw transport.error(unexpectedAnswer(host));
    return { ...item, path };
  });
}

export function awaitingMyReview({ teamReviews }: Session): string {
  return `${teamReviews ? '' : 'user-'}review-requested:@me -author:@me`;
}
