import { z } from 'zod';
import type { Issue, IssueRef, IssueTracker, Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { decodePath } from '../decode-path.ts';
import { readByCursor } from '../http/cursor.ts';
import { hasStatus } from '../http/problems.ts';
import { downloadImage, gatherImages } from '../images.ts';
import { inOrder, versionOf } from '../tracker/issues.ts';
import { TICKET_KEY } from '../tracker/tickets.ts';
import { readComments } from './comments.ts';
import { adfToMarkdown, ATTACHMENT } from './from-adf.ts';
import { AttachmentsReply, ISSUE_FIELDS, IssueReply, ProjectReply, SearchReply } from './replies.ts';
import { issuePath, type Session } from './session.ts';

const MINE = 'assignee = currentUser() AND statusCategory != Done';

export function issueTracker(session: Session): IssueTracker {
  return {
    async projects(search) {
      await session.me();
      const query = { query: search?.trim(), maxResults: '100', orderBy: 'key' };
      const { values } = await session.read(
        z.object({ values: ProjectReply.array() }),
        '/project/search',
        query,
      );
      return values.map((project) => toProject(session, project));
    },
    project: (name) => findProject(session, name),
    // The id is the one outside value in any query, and only digits get this far.
    assigned: async ({ id }) =>
      search(session, `project = ${/^\d+$/.test(id) ? id : (await findProject(session, id)).id} AND ${MINE}`),
    allAssigned: () => search(session, MINE),
    issue: (ref) => readIssue(session, ref),
    comments: (ref) => readComments(session, ref),
    images(ref, texts) {
      let listed: Promise<z.infer<typeof AttachmentsReply>> | undefined;
      return gatherImages(texts, async (address) => {
        if (!address.startsWith(ATTACHMENT)) return undefined;
        listed ??= session.read(AttachmentsReply, issuePath(session, ref), { fields: 'attachment' });
        const name = decodePath(address.slice(ATTACHMENT.length));
        // Of two files with one name, the other may belong to a restricted comment.
        const [file, twin] = (await listed).fields.attachment.filter(({ filename }) => filename === name);
        if (!file || twin) return undefined;
        return downloadImage(
          session.transport,
          `${session.api}/attachment/content/${encodeURIComponent(file.id)}`,
        );
      });
    },
    async locate(text) {
      const key = issueNamedBy(session, text.trim());
      if (!key) return undefined;
      const { project, issue } = await readIssue(session, { project: '', issue: key });
      return { project, issue };
    },
  };
}

export async function readIssue(session: Session, ref: IssueRef): Promise<Issue> {
  // Asked first, so that a token that has expired is not taken for an issue that has gone.
  await session.me();
  return toIssue(session, await session.read(IssueReply, issuePath(session, ref), { fields: ISSUE_FIELDS }));
}

async function search(session: Session, condition: string): Promise<Issue[]> {
  // A search answers a stranger with an empty list. This does not.
  await session.me();
  const query = { jql: `${condition} ORDER BY created ASC`, fields: ISSUE_FIELDS, maxResults: '100' };
  const replies = await readByCursor(session, async (nextPageToken) => {
    const page = await session.read(SearchReply, '/search/jql', { ...query, nextPageToken });
    return { entries: page.issues, next: page.nextPageToken };
  });
  return inOrder(replies.map((reply) => toIssue(session, reply)));
}

async function findProject(session: Session, name: string): Promise<Project> {
  const { transport, host } = session;
  const key = projectNamedBy(session, name.trim());
  const fix = t('Give the project’s key, such as ENG, or its web address.');
  if (!key) {
    const message = t('“{{name}}” does not name a project on {{host}}.', { name, host });
    throw transport.error({ kind: 'invalid', message, fix });
  }
  const { displayName: username } = await session.me();
  try {
    return toProject(session, await session.read(ProjectReply, `/project/${key}`));
  } catch (error) {
    if (!hasStatus(error, 404) || error.problem.kind !== 'not-found') throw error;
    const message = t('{{host}} has no project {{path}} that {{username}} can see.', {
      host,
      path: key,
      username,
    });
    throw transport.error({ kind: 'not-found', message, fix });
  }
}

function projectNamedBy({ host }: Session, name: string): string | undefined {
  const url = URL.parse(name);
  const key = url?.host === host ? /\/(?:projects|browse)\/(\w+)/.exec(url.pathname)?.[1] : name;
  return key && /^\w{1,100}$/.test(key) ? key.toUpperCase() : undefined;
}

/** From a key, an issue's own address, or that of a board or a queue on which it is open. */
function issueNamedBy({ host }: Session, text: string): string | undefined {
  const url = URL.parse(text);
  const key =
    url?.host === host
      ? (url.searchParams.get('selectedIssue') ??
        /^\/(?:browse|jira\/.+)\/([^/]+)\/?$/.exec(url.pathname)?.[1])
      : text;
  return key && TICKET_KEY.test(key) ? key.toUpperCase() : undefined;
}

function toProject({ url }: Session, { id, key }: ProjectReply): Project {
  return { id, path: key, url: `${url}/browse/${key}` };
}

function toIssue({ url }: Session, reply: IssueReply): Issue {
  const { key, fields } = reply;
  return {
    project: fields.project.id,
    issue: key,
    reference: key,
    title: fields.summary,
    body: adfToMarkdown(fields.description),
    author: fields.reporter?.displayName ?? '',
    url: `${url}/browse/${key}`,
    labels: fields.labels,
    confidential: Boolean(fields.security),
    open: fields.status.statusCategory.key !== 'done',
    createdAt: fields.created,
    updatedAt: fields.updated,
    version: versionOf(reply),
  };
}
