import { DAY, instant } from '../../core/basics.ts';
import type { Todo, Todos } from '../../core/capabilities/todos.ts';
import { unlessHidden } from './refusals.ts';
import { NotificationReply } from './replies.ts';
import { awaitingMyReview, searchOpen } from './search.ts';
import type { Session } from './session.ts';

/** Many people never mark a notification as read, so the old ones say nothing. */
const LOOK_BACK = 14 * DAY;

const REASONS: Readonly<Record<string, Todo['reason']>> = {
  assign: 'assigned',
  review_requested: 'review',
  mention: 'mentioned',
  team_mention: 'mentioned',
};

export function todos(session: Session): Todos {
  return {
    async pending() {
      const since = instant(Date.now() - LOOK_BACK);
      const call = session.api.activity.listNotificationsForAuthenticatedUser({ since, per_page: 50 });
      // No fine-grained token can read notifications.
      const unread = await session.read(NotificationReply.array(), call).catch(unlessHidden);
      const found = unread
        ? unread.filter(({ reason }) => reason !== 'subscribed').map(toTodo)
        : await searchInstead(session, since);
      return found
        .filter((todo) => todo === found.find(({ id }) => id === todo.id))
        .sort((one, other) => other.createdAt.localeCompare(one.createdAt));
    },
  };
}

function toTodo({ id, reason, subject, repository, updated_at: createdAt }: NotificationReply): Todo {
  const [, kind, number] = /\/(issues|pull)s?\/(\d+)$/.exec(subject.url) ?? [];
  const isCi = reason === 'ci_activity';
  const page = number ? `/${kind}/${number}` : '';
  return {
    id,
    reason: isCi && /\bfailed\b/.test(subject.title) ? 'failed' : (REASONS[reason] ?? 'other'),
    reference: number ? `${repository.full_name}#${number}` : repository.full_name,
    title: subject.title,
    url: repository.html_url + (isCi ? '/actions' : page),
    confidential: false,
    createdAt,
  };
}

/** The weightiest reason comes first, and is the one that an entry keeps. */
async function searchInstead(session: Session, since: string): Promise<Todo[]> {
  const searches = [
    ['review', 'pr', awaitingMyReview(session)],
    ['assigned', 'issue', 'assignee:@me'],
    ['assigned', 'pr', 'assignee:@me'],
    ['mentioned', 'issue', 'mentions:@me'],
    ['mentioned', 'pr', 'mentions:@me'],
  ] as const;
  const found: Todo[] = [];
  for (const [reason, kind, filter] of searches) {
    for (const hit of await searchOpen(session, kind, `${filter} updated:>=${since.slice(0, 10)}`)) {
      const reference = `${hit.path}#${hit.number}`;
      const { title, html_url: url, updated_at: createdAt } = hit;
      found.push({ id: reference, reason, reference, title, url, confidential: false, createdAt });
    }
  }
  return found;
}
