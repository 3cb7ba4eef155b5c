import { z } from 'zod';
import { DAY } from '../../core/basics.ts';
import type { Tags } from '../../core/capabilities/tags.ts';
import { toChangeRequest } from './pulls.ts';
import { CommitReply, PullReply } from './replies.ts';
import { findRepository, type Repository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

const MAX_PAGES = 10;

const TagReply = z.object({ name: z.string(), commit: z.object({ sha: z.string() }) });
const Comparison = z.object({ total_commits: z.number(), commits: CommitReply.array() });

interface Commits {
  /** Oldest first. */
  readonly commits: CommitReply[];
  readonly hasMore: boolean;
}

export function tags(session: Session): Tags {
  const { api, read } = session;
  return {
    async list(project) {
      const { at, url } = await findRepository(session, project);
      return (await read(TagReply.array(), api.repos.listTags({ ...at, ...PAGE }))).map(
        ({ name, commit }) => ({
          name,
          commit: commit.sha,
          url: `${url}/releases/tag/${encodeURIComponent(name)}`,
        }),
      );
    },

    async between(project, base, head) {
      const repository = await findRepository(session, project);
      const { commits, hasMore } = await (base
        ? compare(session, repository, base, head)
        : history(session, repository, head));
      const { pulls, isCut } = await pullsThatBrought(session, repository, commits);
      const user = await session.me();
      return {
        commits: commits.map(({ sha, commit, html_url: url }) => ({
          id: sha,
          message: commit.message,
          author: commit.author?.name ?? '',
          url,
        })),
        changes: pulls.map((pull) => toChangeRequest({ ...pull, repository }, user.id)),
        isCut: isCut || hasMore,
      };
    },
  };
}

async function compare(
  { api, read }: Session,
  { at }: Repository,
  base: string,
  head: string,
): Promise<Commits> {
  const commits: CommitReply[] = [];
  let total = Infinity;
  for (let page = 1; page <= MAX_PAGES && commits.length < total; page++) {
    const found = await read(Comparison, api.repos.compareCommits({ ...at, ...PAGE, base, head, page }));
    commits.push(...found.commits);
    total = found.total_commits;
  }
  return { commits, hasMore: commits.length < total };
}

async function history({ api, read }: Session, { at }: Repository, sha: string): Promise<Commits> {
  const newestFirst: CommitReply[] = [];
  let hasMore = true;
  for (let page = 1; hasMore && page <= MAX_PAGES; page++) {
    const found = await read(CommitReply.array(), api.repos.listCommits({ ...at, ...PAGE, sha, page }));
    newestFirst.push(...found);
    hasMore = found.length === PAGE.per_page;
  }
  return { commits: newestFirst.toReversed(), hasMore };
}

/**
 * However a pull request was merged, its `merge_commit_sha` is on the target. Reading the closed ones back to
 * the oldest commit takes a few requests, where asking about each commit would take hundreds.
 */
async function pullsThatBrought(
  { api, read }: Session,
  { at }: Repository,
  commits: readonly CommitReply[],
): Promise<{ pulls: PullReply[]; isCut: boolean }> {
  // A committer's clock can be ahead.
  const oldest =
    Math.min(...commits.map(({ commit }) => Date.parse(commit.committer?.date ?? '') || 0)) - DAY;
  const merged = new Map<string, PullReply>();
  let hasMore = commits.length > 0;
  for (let page = 1; hasMore && page <= MAX_PAGES; page++) {
    const call = api.pulls.list({
      ...at,
      ...PAGE,
      state: 'closed',
      sort: 'updated',
      direction: 'desc',
      page,
    });
    const closed = await read(PullReply.array(), call);
    for (const pull of closed) if (pull.merged_at) merged.set(pull.merge_commit_sha, pull);
    hasMore =
      closed.length === PAGE.per_page && closed.every((pull) => Date.parse(pull.updated_at) >= oldest);
  }
  return { pulls: commits.flatMap(({ sha }) => merged.get(sha) ?? []), isCut: hasMore };
}
