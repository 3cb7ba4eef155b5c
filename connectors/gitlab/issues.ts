import type { Issue, IssueComment, IssueRef, IssueTracker, Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { hasStatus } from '../http/problems.ts';
import { downloadImage, gatherImages } from '../images.ts';
import { closingMarker } from '../marker.ts';
import { inOrder, versionOf } from '../tracker/issues.ts';
import { issueNamedBy, projectNamedBy, uploadNamedBy } from './addresses.ts';
import { IssueReply, NoteReply, ProjectReply } from './replies.ts';
import { OLDEST_FIRST, PAGE_SIZE, type Session } from './session.ts';

/** A note does not say whether a bot wrote it. `support-bot` is left out: it relays people's mail. */
const BOT = /^(?:project|group)_\d+_bot|^service_account_|^gitlabduo$|(?<!^support)[-_.]bot$/i;

export function issueTracker(session: Session): IssueTracker {
  const { api, read } = session;
  return {
    async projects(search) {
      const filter = search?.trim() ? { search: search.trim(), searchNamespaces: true } : {};
      const call = api.Projects.all<false, 'offset'>({
        ...filter,
        membership: true,
        archived: false,
        simple: true,
        orderBy: 'last_activity_at',
        page: 1,
        perPage: PAGE_SIZE,
      });
      return (await read(ProjectReply.array(), call)).map(toProject);
    },
    project: (name) => findProject(session, name),
    assigned: ({ id }) => readAssigned(session, id),
    allAssigned: () => readAssigned(session),
    issue: (ref) => readIssue(session, ref),
    comments: (ref) => readComments(session, ref),
    images: (ref, texts) => gatherImages(texts, (address) => download(session, ref.project, address)),
    async locate(url) {
      const named = issueNamedBy(session.url, url);
      return named && { project: (await findProject(session, named.path)).id, issue: named.issue };
    },
  };
}

async function readAssigned({ api, read }: Session, projectId?: string): Promise<Issue[]> {
  const mine = { scope: 'assigned_to_me', state: 'opened', ...OLDEST_FIRST } as const;
  const call = projectId ? api.Issues.all({ ...mine, projectId }) : api.Issues.all(mine);
  return inOrder((await read(IssueReply.array(), call)).map(toIssue));
}

export async function findProject(session: Session, name: string): Promise<Project> {
  const { api, read, transport, host } = session;
  const path = projectNamedBy(session.url, name);
  if (!path) {
    throw transport.error({
      kind: 'invalid',
      message: t('“{{name}}” does not name a project on {{host}}.', { name, host }),
      fix: t('Give the project’s path, such as group/app, or its web address.'),
    });
  }
  try {
    return toProject(await read(ProjectReply, api.Projects.show(path)));
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const { username } = await session.me();
    throw transport.error({
      kind: 'not-found',
      message: t('{{host}} has no project {{path}} that {{username}} can see.', { host, path, username }),
      fix: t('Check the project’s path, and that this account is a member of it.'),
    });
  }
}

export async function readIssue({ api, read }: Session, { project, issue }: IssueRef): Promise<Issue> {
  return toIssue(await read(IssueReply, api.Issues.show(Number(issue), { projectId: project })));
}

export async function readComments({ api, read, me }: Session, ref: IssueRef): Promise<IssueComment[]> {
  const user = await me();
  const notes = await read(
    NoteReply.array(),
    api.IssueNotes.all(ref.project, Number(ref.issue), OLDEST_FIRST),
  );
  return notes.filter((note) => !note.system).map((note) => toComment(note, user.id));
}

export function toComment(note: NoteReply, userId: number): IssueComment {
  return {
    id: `${note.id}`,
    author: note.author.username,
    body: note.body,
    createdAt: note.created_at,
    origin: originOf(note, userId),
    internal: Boolean(note.internal || note.confidential),
  };
}

function originOf({ author, body }: NoteReply, userId: number): IssueComment['origin'] {
  // A teammate's Loop X counts as a bot, or two of them on one issue would wake each other for ever.
  if (closingMarker(body)) return author.id === userId ? 'loopx' : 'bot';
  return BOT.test(author.username) ? 'bot' : 'person';
}

function toProject(reply: ProjectReply): Project {
  return {
    id: `${reply.id}`,
    path: reply.path_with_namespace,
    url: reply.web_url,
    defaultBranch: reply.default_branch || undefined,
  };
}

function toIssue(reply: IssueReply): Issue {
  return {
    project: `${reply.project_id}`,
    issue: `${reply.iid}`,
    reference: reply.references.full,
    title: reply.title,
    body: reply.description,
    author: reply.author.username,
    url: reply.web_url,
    labels: reply.labels,
    confidential: reply.confidential,
    open: reply.state === 'opened',
    createdAt: reply.created_at,
    updatedAt: reply.updated_at,
    version: versionOf(reply),
  };
}

/** Always through this project's own API, whatever host or project the address names. */
async function download(
  { transport, url }: Session,
  project: string,
  address: string,
): Promise<Buffer | undefined> {
  const upload = uploadNamedBy(url, address);
  if (!upload) return undefined;
  return downloadImage(transport, `${url}/api/v4/projects/${encodeURIComponent(project)}/uploads/${upload}`);
}
