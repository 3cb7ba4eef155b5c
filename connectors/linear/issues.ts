import { z } from 'zod';
import type { Issue, IssueRef, IssueTracker, Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { readByCursor } from '../http/cursor.ts';
import { downloadImage, gatherImages } from '../images.ts';
import { inOrder, versionOf } from '../tracker/issues.ts';
import { TICKET_KEY } from '../tracker/tickets.ts';
import { readComments, withoutTitle } from './comments.ts';
import { UPLOADS, OPERATIONS } from './manifest.ts';
import { pageOf, type Session } from './session.ts';

const APP = 'https://linear.app';
const ENDED = ['completed', 'canceled', 'duplicate'];

const Team = z.object({ id: z.string(), key: z.string(), name: z.string() });
type Team = z.infer<typeof Team>;

const IssueReply = z.looseObject({
  id: z.string(),
  identifier: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  url: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  archivedAt: z.string().nullish(),
  creator: z.object({ displayName: z.string() }).nullish(),
  team: z.object({ id: z.string(), visibility: z.string() }),
  state: z.object({ type: z.string() }),
  labels: z.object({ nodes: z.array(z.object({ name: z.string() })) }),
});
type IssueReply = z.infer<typeof IssueReply>;

const Issues = z.object({ issues: pageOf(IssueReply) });

/** What Loop X calls a project is a team here, since every issue has one and only some have a project. */
export function issueTracker(session: Session): IssueTracker {
  async function assigned(team?: string): Promise<Issue[]> {
    const replies = await readByCursor(session, async (after) => {
      const page = await (team === undefined
        ? session.ask(OPERATIONS.allAssigned, { after }, Issues)
        : session.ask(OPERATIONS.assigned, { team, after }, Issues));
      return page.issues;
    });
    return inOrder(replies.map(toIssue));
  }

  return {
    async projects(search = '') {
      const wanted = search.trim().toLowerCase();
      const teams = (await readTeams(session)).filter(({ key, name }) =>
        `${key} ${name}`.toLowerCase().includes(wanted),
      );
      const { organization } = await session.me();
      return teams.map((team) => toProject(organization.urlKey, team));
    },
    project: (name) => findTeam(session, name.trim()),
    assigned: ({ id }) => assigned(id),
    allAssigned: () => assigned(),
    issue: async (ref) => toIssue(await readIssue(session, ref)),
    comments: (ref) => readComments(session, ref),
    images: (_, texts) =>
      gatherImages(texts, async (address) => {
        const url = URL.parse(address);
        if (url?.origin !== UPLOADS) return undefined;
        return downloadImage(session.uploads.transport, `${session.uploads.url}${url.pathname}`);
      }),
    async locate(text) {
      const key = (await namedIn(session, text.trim(), 'issue')) ?? text.trim();
      if (!TICKET_KEY.test(key)) return undefined;
      const { team, identifier } = await readIssue(session, { issue: key.toUpperCase() });
      return { project: team.id, issue: identifier };
    },
  };
}

export async function readIssue(
  session: Session,
  { issue: id }: Pick<IssueRef, 'issue'>,
): Promise<IssueReply> {
  return (await session.ask(OPERATIONS.issue, { id }, z.object({ issue: IssueReply }))).issue;
}

function toIssue(reply: IssueReply): Issue {
  const { identifier, team, createdAt, updatedAt } = reply;
  return {
    project: team.id,
    issue: identifier,
    reference: identifier,
    title: reply.title,
    body: reply.description ?? '',
    author: reply.creator?.displayName ?? '',
    url: withoutTitle(reply.url),
    labels: reply.labels.nodes.map(({ name }) => name),
    confidential: team.visibility !== 'public',
    open: !ENDED.includes(reply.state.type) && !reply.archivedAt,
    createdAt,
    updatedAt,
    version: versionOf(reply),
  };
}

function readTeams(session: Session): Promise<Team[]> {
  const shape = z.object({ teams: pageOf(Team) });
  return readByCursor(
    session,
    async (after) => (await session.ask(OPERATIONS.teams, { after }, shape)).teams,
  );
}

async function findTeam(session: Session, name: string): Promise<Project> {
  const wanted = ((await namedIn(session, name, 'team')) ?? name).toLowerCase();
  const teams = await readTeams(session);
  const team =
    teams.find(({ id, key }) => id === wanted || key.toLowerCase() === wanted) ??
    teams.find((each) => each.name.toLowerCase() === wanted);
  const { organization } = await session.me();
  if (team) return toProject(organization.urlKey, team);
  throw session.transport.error({
    kind: 'not-found',
    message: t('{{workspace}} has no team “{{name}}” that this key can see.', {
      workspace: organization.name,
      name,
    }),
    fix: t('Give the team’s key, such as ENG, and check that the API key covers that team.'),
  });
}

/** The key in the address of a team or an issue of this workspace. Another's may have the same keys. */
async function namedIn(
  session: Session,
  address: string,
  kind: 'team' | 'issue',
): Promise<string | undefined> {
  const url = URL.parse(address);
  const [, workspace, section, key] = url?.origin === APP ? url.pathname.split('/') : [];
  return section === kind && workspace === (await session.me()).organization.urlKey ? key : undefined;
}

function toProject(workspace: string, { id, key }: Team): Project {
  return { id, path: key, url: `${APP}/${workspace}/team/${key}` };
}
