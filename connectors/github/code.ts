import { z } from 'zod';
import type { Change, CodeHost } from '../../core/capabilities/code.ts';
import type { IssueRef } from '../../core/capabilities/issues.ts';
import { cites, remoteOverHttp } from '../hosting.ts';
import { hasMarker } from '../marker.ts';
import { numberNamedBy } from './addresses.ts';
import { locateChange, readChange } from './changes.ts';
import { queryAll } from './graph.ts';
import { pullsFrom, readPull, toChangeRequest, type Pull } from './pulls.ts';
import { unlessHidden } from './refusals.ts';
import { PullReply } from './replies.ts';
import { findRepository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

/** Unlike GitLab, GitHub wants the word again before each issue. */
const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(https?:\/\/\S{1,500}\/\d+|(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d+|GH-\d+)/gi;

const Mention = z.object({
  issue: z.object({ body: z.string().nullish(), html_url: z.string() }).optional(),
});
const TimelineEvent = z.object({ event: z.string().optional(), source: Mention.optional() });
const LinkedPull = z.object({ number: z.number(), repository: z.object({ nameWithOwner: z.string() }) });

export function codeHost(session: Session): CodeHost {
  async function toChange(pull: Pull): Promise<Change> {
    const { reference, url, branch, state, origin } = toChangeRequest(pull, (await session.me()).id);
    return { reference, url, branch, state, origin: hasMarker(pull.body) ? origin : 'person' };
  }

  return {
    async remote(project) {
      // Not the clone address in GitHub's answer: the token goes only to the address that the owner gave.
      return remoteOverHttp(session.context, {
        url: `${session.web}/${(await findRepository(session, project)).path}.git`,
        credentials: { username: 'x-access-token', password: session.token },
        certificate: session.certificate,
      });
    },

    async changesFor(ref) {
      const changes = new Map<string, Change>();
      for (const { path, number } of await pullsThatClose(session, ref)) {
        const pull = await readPull(session, { project: path, change: number }).catch(unlessHidden);
        if (!pull) continue;
        const change = await toChange(pull);
        // Work in another repository counts as work on the issue, but is never Loop X's to extend here.
        const origin = pull.repository.id === ref.project ? change.origin : 'person';
        changes.set(change.reference, { ...change, origin });
      }
      return [...changes.values()];
    },

    async changesCiting(project, reference) {
      const repository = await findRepository(session, project);
      // Not the search, which can be minutes behind.
      const open = await session.read(
        PullReply.array(),
        session.api.pulls.list({ ...repository.at, ...PAGE, state: 'open' }),
      );
      const citing = open.filter(({ title }) => cites(title, reference));
      return Promise.all(citing.map((pull) => toChange({ ...pull, repository })));
    },

    async changeFrom(project, branch) {
      const [newest] = await pullsFrom(session, project, branch);
      return newest && toChange(newest);
    },

    async changeAt(address) {
      const ref = await locateChange(session, address);
      if (!ref) return undefined;
      const { reference, url, title, description, state, draft, hasConflicts, checks } = await readChange(
        session,
        ref,
      );
      return { reference, url, title, description, state, draft, hasConflicts, checks };
    },

    async author() {
      // `email` is the public one. GitHub may refuse a push that reveals any other.
      const { id, login, name, email } = await session.me();
      return {
        name: name || login,
        email: email || `${id}+${login}@users.noreply.${new URL(session.web).hostname}`,
      };
    },
  };
}

/** Those whose description says so, into any branch, and those that somebody linked by hand. */
async function pullsThatClose(session: Session, ref: IssueRef): Promise<{ path: string; number: string }[]> {
  const { at, path } = await findRepository(session, ref.project);
  const call = session.api.issues.listEventsForTimeline({ ...at, ...PAGE, issue_number: Number(ref.issue) });
  const events = await session.read(z.array(z.unknown().pipe(TimelineEvent)), call);
  const wanted = `${path}#${ref.issue}`.toLowerCase();

  const pulls = events.flatMap(({ source }) => {
    const pull = source?.issue && numberNamedBy(session.web, 'pull', source.issue.html_url);
    return pull && issuesClosedBy(source.issue?.body ?? '', pull.path, session.web).includes(wanted)
      ? pull
      : [];
  });
  // The timeline says that a link was made, but not to what.
  if (!events.some(({ event }) => event === 'connected')) return pulls;
  const linked = await queryAll(session, 'linkedPulls', { ...at, number: Number(ref.issue) }, LinkedPull);
  return [
    ...pulls,
    ...linked.map(({ repository, number }) => ({ path: repository.nameWithOwner, number: `${number}` })),
  ];
}

function issuesClosedBy(description: string, home: string, web: string): string[] {
  return [...description.matchAll(CLOSING)].flatMap(([, cited = '']) => {
    const named = numberNamedBy(web, 'issues', cited.replace(/^(?:#|GH-)(?=\d+$)/i, `${home}#`));
    return named ? `${named.path}#${named.number}`.toLowerCase() : [];
  });
}
