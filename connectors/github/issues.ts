import type { Issue, IssueComment, IssueRef, IssueTracker } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { closingMarker } from '../marker.ts';
import { inOrder, versionOf } from '../tracker/issues.ts';
import { numberNamedBy } from './addresses.ts';
import { readImages } from './images.ts';
import { CommentReply, IssueReply, RepositoryReply, type Person } from './replies.ts';
import { findProject, findRepository, listProjects, remember, type Repository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

const OPEN_OLDEST_FIRST = { ...PAGE, state: 'open', sort: 'created', direction: 'asc' } as const;

export function issueTracker(session: Session): IssueTracker {
  const { api, read, me } = session;
  return {
    projects: (search) => listProjects(session, search),
    project: (name) => findProject(session, name),
    async assigned({ id }) {
      const repository = await findRepository(session, id);
      const call = api.issues.listForRepo({
        ...repository.at,
        ...OPEN_OLDEST_FIRST,
        assignee: (await me()).login,
      });
      const replies = await read(IssueReply.array(), call);
      return assignedAmong(
        session,
        replies.map((reply) => [repository, reply]),
      );
    },
    allAssigned: () => readAllAssigned(session),
    issue: (ref) => readIssue(session, ref),
    async comments(ref) {
      const { id: userId } = await me();
      return (await readComments(session, ref.project, ref.issue)).map((comment) => ({
        id: comment.id,
        author: comment.user.login,
        body: comment.body,
        createdAt: comment.created_at,
        origin: originOf(comment, userId),
        internal: false,
      }));
    },
    images: (ref, texts) => readImages(session, ref, texts),
    async locate(url) {
      const named = numberNamedBy(session.web, 'issues', url);
      return named && { project: (await findRepository(session, named.path)).id, issue: named.number };
    },
  };
}

async function readAllAssigned(session: Session): Promise<Issue[]> {
  const call = session.api.issues.list({ ...OPEN_OLDEST_FIRST, filter: 'assigned' });
  const replies = await session.read(
    IssueReply.extend({ repository: RepositoryReply.optional() }).array(),
    call,
  );
  return assignedAmong(
    session,
    replies.flatMap(({ repository, ...reply }) =>
      repository && !repository.archived ? [[remember(session, repository), reply] as const] : [],
    ),
  );
}

/** Assignment is what lets a loop work on an issue, so it is not left to the server's filter alone. */
async function assignedAmong(
  session: Session,
  found: readonly (readonly [Repository, IssueReply])[],
): Promise<Issue[]> {
  const user = await session.me();
  // Times count whole seconds, so within one the numbers decide.
  const issues = found
    .filter(([, reply]) => !reply.pull_request && reply.assignees?.some(({ id }) => id === user.id))
    .sort(([, one], [, other]) => one.number - other.number)
    .map(([repository, reply]) => toIssue(repository, reply));
  return inOrder(issues);
}

export async function readIssue(session: Session, { project, issue }: IssueRef): Promise<Issue> {
  const repository = await findRepository(session, project);
  const call = session.api.issues.get({ ...repository.at, issue_number: Number(issue) });
  const reply = await session.read(IssueReply, call);
  if (!reply.pull_request) return toIssue(repository, reply);
  throw session.transport.error({
    kind: 'not-found',
    message: t('{{reference}} is a pull request, not an issue.', {
      reference: `${repository.path}#${issue}`,
    }),
  });
}

/** An issue's comments, or the conversation of a pull request. Oldest first. */
export async function readComments(
  session: Session,
  project: string,
  number: string,
): Promise<CommentReply[]> {
  const { at } = await findRepository(session, project);
  const call = session.api.issues.listComments({ ...at, ...PAGE, issue_number: Number(number) });
  return session.read(CommentReply.array(), call);
}

export function originOf(
  { user, body }: { user: Person; body: string },
  userId: string,
): IssueComment['origin'] {
  // A teammate's Loop X counts as a bot, or two of them on one issue would wake each other for ever.
  if (closingMarker(body)) return user.id === userId ? 'loopx' : 'bot';
  return user.type === 'Bot' || /\[bot\]$|[-_]bot$/i.test(user.login) ? 'bot' : 'person';
}

function toIssue({ id, path }: Repository, reply: IssueReply): Issue {
  return {
    project: id,
    issue: `${reply.number}`,
    reference: `${path}#${reply.number}`,
    title: reply.title,
    body: reply.body,
    author: reply.user.login,
    url: reply.html_url,
    labels: reply.labels,
    confidential: false,
    open: reply.state === 'open',
    createdAt: reply.created_at,
    updatedAt: reply.updated_at,
    version: versionOf(reply),
  };
}
