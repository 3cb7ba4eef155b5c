import { z } from 'zod';
import type { ChangeRequest } from '../../core/capabilities/changes.ts';
import type { CommitRange, Tags } from '../../core/capabilities/tags.ts';
import { findProject } from './issues.ts';
import { toChangeRequest } from './merge-requests.ts';
import { readUpTo } from './paging.ts';
import { CommitReply, MergeRequestReply } from './replies.ts';
import { PAGE_SIZE, type Session } from './session.ts';

/** Each costs one more request, for its merge requests. */
const COMMITS = { most: 250, perPage: PAGE_SIZE };

const TagReply = z.object({ name: z.string(), commit: z.object({ id: z.string() }).nullish() });

export function tags(session: Session): Tags {
  return {
    async list(project) {
      const { url } = await findProject(session, project);
      const replies = await session.read(
        TagReply.array(),
        session.api.Tags.all(project, { perPage: PAGE_SIZE }),
      );
      // A tag can also name a tree or a file.
      return replies.flatMap(({ name, commit }) =>
        commit ? { name, commit: commit.id, url: `${url}/-/tags/${encodeURIComponent(name)}` } : [],
      );
    },
    between: (project, from, to) => between(session, project, from, to),
  };
}

/** Not by `/repository/compare`, which sends every patch of the range along in one answer. */
async function between(
  session: Session,
  project: string,
  from: string | undefined,
  to: string,
): Promise<CommitRange> {
  const { api, read } = session;
  // A range with an unknown end is an empty list, where a single commit is a 404.
  const start = from && (await read(CommitReply, api.Commits.show(project, from)));
  const end = await read(CommitReply, api.Commits.show(project, to));
  const refName = start ? `${start.id}..${end.id}` : end.id;
  const { items, isCut } = await readUpTo(session, CommitReply, COMMITS, (paging) =>
    api.Commits.all<false, 'offset'>(project, { refName, ...paging }),
  );
  const commits = items.toReversed().map(({ id, message, author_name: author, web_url: url }) => ({
    id,
    message: message.trimEnd(),
    author,
    url,
  }));
  return { commits, changes: await mergedBy(session, project, new Set(commits.map(({ id }) => id))), isCut };
}

async function mergedBy(
  { api, read, me }: Session,
  project: string,
  commits: Set<string>,
): Promise<ChangeRequest[]> {
  const user = await me();
  const found = new Map<number, ChangeRequest>();
  for (const commit of commits) {
    for (const reply of await read(
      MergeRequestReply.array(),
      api.Commits.allMergeRequests(project, commit),
    )) {
      // The same commit may be in another request too, which was merged elsewhere or later.
      const landedAs = reply.merge_commit_sha || reply.squash_commit_sha || reply.sha;
      if (reply.state === 'merged' && commits.has(landedAs))
        found.set(reply.id, toChangeRequest(reply, user.id));
    }
  }
  return [...found.values()];
}
