import { z } from 'zod';
import { tipOf } from '../gitlab/repository.ts';
import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { invalid, notFound, page, type RepositoryCall } from './call.ts';
import type { Pull, Review } from './pull.ts';
import { fileView, lineCommentView, pullView, reviewCommentView, reviewView, type View } from './views.ts';

const ONLY_ONE = 'User can only have one pending review per pull request';

const NewPull = z.object({ head: z.string(), base: z.string(), title: z.string(), body: z.string() });
const NewReview = z.object({
  commit_id: z.string(),
  body: z.string(),
  event: z.string().optional(),
  comments: z.array(
    z.object({ path: z.string(), side: z.enum(['LEFT', 'RIGHT']), line: z.int(), body: z.string() }),
  ),
});

export const pullRoutes: Routes<RepositoryCall> = {
  'GET /pulls': (call) => {
    const { state = 'open', head, sort } = call.query;
    const time = sort === 'updated' ? 'updatedAt' : 'createdAt';
    const found = call.repository.pulls
      .filter((pull) => state === 'all' || pull.state === state)
      // Without the owner's name before it, the filter is ignored.
      .filter((pull) => !head?.includes(':') || head.endsWith(`:${pull.branch}`))
      .sort((one, other) => other[time].localeCompare(one[time]));
    return page(call, found.map(pullView));
  },
  'POST /pulls': ({ repository, token, sent }) => {
    const { head, base, ...text } = NewPull.parse(sent);
    if (!tipOf(repository.folder, head)) return invalid(`No commits between ${base} and ${head}`);
    if (
      repository.pulls.some(({ branch, state, forkId }) => branch === head && state === 'open' && !forkId)
    ) {
      return invalid(`A pull request already exists for ${head}.`);
    }
    return json(
      201,
      pullView(repository.openPull({ ...text, branch: head, target: base, author: token.user })),
    );
  },
  'GET /pulls/:number': onPull(async (_, pull) => {
    const exists = tipOf(pull.repository.folder, pull.branch);
    const details = {
      mergeable:
        exists && pull.state === 'open' && !pull.isBeingChecked ? !(await pull.hasConflicts()) : null,
      changed_files: exists ? (await pull.files()).length : 0,
    } satisfies View<'pull-request'>;
    return json(200, { ...pullView(pull), ...details });
  }),
  'GET /pulls/:number/files': onPull(async (call, pull) =>
    page(call, (await pull.files()).slice(0, call.repository.fileLimit).map(fileView)),
  ),
  'GET /pulls/:number/reviews': onPull((call, pull) =>
    page(
      call,
      pull.reviews.filter((review) => canSee(call, review)).map((review) => reviewView(pull, review)),
    ),
  ),
  'GET /pulls/:number/reviews/:id/comments': onPull((call, pull, id) => {
    const comments = pull.lineComments.filter(({ review }) => `${review.id}` === id && canSee(call, review));
    return page(
      call,
      comments.map((comment) => reviewCommentView(pull, comment)),
    );
  }),
  'GET /pulls/:number/comments': onPull((call, pull) => {
    const comments = pull.lineComments.filter(({ review }) => canSee(call, review));
    return page(
      call,
      comments.map((comment) => lineCommentView(pull, comment)),
    );
  }),
  'POST /pulls/:number/reviews': onPull(async (call, pull) => {
    const { commit_id: commit, body, event, comments } = NewReview.parse(call.sent);
    if (hasPending(call, pull)) return invalid(ONLY_ONE);
    for (const place of comments)
      if (!(await pull.hunkTo(place))) return invalid('Line could not be resolved');
    const review = pull.review(call.token.user, body, event ? 'COMMENTED' : 'PENDING', commit);
    for (const { body: note, ...place } of comments)
      await pull.commentOnLine(review.author, note, place, review);
    return json(200, reviewView(pull, review));
  }),
  'POST /pulls/:number/comments/:id/replies': onPull((call, pull, id) => {
    const first = pull.lineComments.find((comment) => `${comment.id}` === id && !comment.replyTo);
    if (!first) return notFound();
    if (hasPending(call, pull)) return invalid(ONLY_ONE);
    const { body } = z.object({ body: z.string() }).parse(call.sent);
    return json(201, lineCommentView(pull, pull.replyTo(first, call.token.user, body)));
  }),
};

function canSee({ token }: RepositoryCall, { state, author }: Review): boolean {
  return state !== 'PENDING' || author === token.user;
}

function hasPending({ token }: RepositoryCall, pull: Pull): boolean {
  return pull.reviews.some(({ state, author }) => state === 'PENDING' && author === token.user);
}

function onPull(handle: (call: RepositoryCall, pull: Pull, id: string) => Reply | Promise<Reply>) {
  return (call: RepositoryCall, number = '', id = ''): Reply | Promise<Reply> => {
    const pull = call.repository.pulls.find((each) => `${each.number}` === number);
    return pull ? handle(call, pull, id) : notFound();
  };
}
