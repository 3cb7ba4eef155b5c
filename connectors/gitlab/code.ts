import type { Change, CodeHost } from '../../core/capabilities/code.ts';
import type { Issue } from '../../core/capabilities/issues.ts';
import { cites, remoteOverHttp } from '../hosting.ts';
import type { Network } from '../http/network.ts';
import { hasMarker } from '../marker.ts';
import { changeNamedBy, issueNamedBy } from './addresses.ts';
import { readChange } from './changes.ts';
import { findProject, readIssue } from './issues.ts';
import { referenceOf, stateOf } from './merge-requests.ts';
import { MergeRequestReply } from './replies.ts';
import { PAGE_SIZE, type Session } from './session.ts';

const REFERENCE = /https?:\/\/[^\s,]{1,500}\/\d+|[\w./-]{0,255}#\d+/g;
const CLOSING_CLAUSE = new RegExp(
  `\\b(?:(?:clos|resolv)(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|implement(?:s|ed|ing)?):? +(?:(?:issues? )?(?:${REFERENCE.source})(?!\\d),? ?(?:and )?){1,50}`,
  'gi',
);

export function codeHost(session: Session, network: Network): CodeHost {
  const { api, read, me } = session;
  return {
    async remote(project) {
      // Not the clone address in GitLab's answer: the token goes only to the address that the owner gave.
      const url = `${session.url}/${(await findProject(session, project)).path}.git`;
      const credentials = { username: 'oauth2', password: session.token };
      return remoteOverHttp(network, { url, credentials, certificate: session.certificate });
    },

    async changesFor(ref) {
      const list = MergeRequestReply.array();
      const closing = await read(list, api.Issues.allClosedByMergeRequestst(ref.project, Number(ref.issue)));
      const related = await read(list, api.Issues.allRelatedMergeRequests(ref.project, Number(ref.issue)));
      // GitLab's own list leaves out requests into any branch but the default one.
      const others = related.filter((request) => !closing.some(({ id }) => id === request.id));
      if (others.length > 0) {
        const issue = await readIssue(session, ref);
        closing.push(...others.filter((request) => saysItCloses(request, issue, session.url)));
      }
      const { id } = await me();
      return closing.map((request) => toChange(request, id));
    },

    async changesCiting(projectId, reference) {
      const call = api.MergeRequests.all({
        projectId,
        state: 'opened',
        scope: 'all',
        search: reference,
        perPage: PAGE_SIZE,
      });
      const requests = await read(MergeRequestReply.array(), call);
      const { id } = await me();
      return requests.filter(({ title }) => cites(title, reference)).map((request) => toChange(request, id));
    },

    async changeFrom(project, branch) {
      const [newest] = await requestsFrom(session, project, branch);
      return newest && toChange(newest, (await me()).id);
    },

    async changeAt(url) {
      const named = changeNamedBy(session.url, url);
      if (!named) return undefined;
      const change = await readChange(session, { project: named.path, change: `${named.change}` });
      const { reference, title, description, state, draft, hasConflicts, checks } = change;
      return { reference, url: change.url, title, description, state, draft, hasConflicts, checks };
    },

    async author() {
      const user = await me();
      const hidden = `${user.id}-${user.username}@users.noreply.${new URL(session.url).hostname}`;
      return { name: user.name, email: user.commit_email || user.public_email || hidden };
    },
  };
}

/** Newest first. A fork's branch of the same name is somebody else's. */
export async function requestsFrom(
  { api, read }: Session,
  project: string,
  branch: string,
): Promise<MergeRequestReply[]> {
  const call = api.MergeRequests.all({
    projectId: project,
    sourceBranch: branch,
    scope: 'all',
    orderBy: 'created_at',
    sort: 'desc',
    perPage: PAGE_SIZE,
  });
  const requests = await read(MergeRequestReply.array(), call);
  return requests.filter((request) => request.source_project_id === request.project_id);
}

function toChange(request: MergeRequestReply, userId: number): Change {
  const own = request.author?.id === userId && hasMarker(request.description);
  return {
    reference: referenceOf(request),
    url: request.web_url,
    branch: request.source_branch,
    state: stateOf(request),
    origin: own ? 'loopx' : 'person',
  };
}

function saysItCloses(request: MergeRequestReply, issue: Issue, base: string): boolean {
  const clauses = `${request.title}\n${request.description}`.match(CLOSING_CLAUSE) ?? [];
  return (clauses.join('\n').match(REFERENCE) ?? []).some((reference) => {
    if (reference.startsWith('#'))
      return `${request.project_id}` === issue.project && reference === `#${issue.issue}`;
    const named = issueNamedBy(base, reference);
    const cited = named ? `${named.path}#${named.issue}` : reference;
    return `/${issue.reference}`.toLowerCase().endsWith(`/${cited}`.toLowerCase());
  });
}
