import { z } from 'zod';
import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { notFound, onMergeRequest, type ProjectCall } from './call.ts';
import { fileDiffs } from './diffs.ts';
import type { Discussion, Draft, MergeRequest } from './merge-request.ts';
import { runQuickActions } from './merge-request-routes.ts';
import type { Site } from './site.ts';
import { mentionsIn } from './text.ts';
import { noteView, page, userView } from './views.ts';

const Line = z.coerce.number().int().optional();
const Position = z.object({
  position_type: z.literal('text'),
  base_sha: z.string(),
  start_sha: z.string(),
  head_sha: z.string(),
  new_path: z.string(),
  old_path: z.string(),
  new_line: Line,
  old_line: Line,
});

// Resolving, publishing and deleting work here, as they do with a real token.
export const reviewRoutes: Routes<ProjectCall> = {
  'GET /merge_requests/:iid/diffs': onMergeRequest(async ({ url }, request) =>
    page(url, (await fileDiffs(request)).files.toReversed(), (file) => file),
  ),
  'GET /merge_requests/:iid/reviewers': onMergeRequest(({ site, url }, { reviewers, reviewedBy }) =>
    page(url, reviewers, (name) => ({
      user: userView(site, name),
      state: reviewedBy.includes(name) ? 'reviewed' : 'unreviewed',
    })),
  ),
  // Unlike other lists, this one starts with the oldest.
  'GET /merge_requests/:iid/discussions': onMergeRequest(({ site, url }, { discussions }) =>
    page(url, discussions.toReversed(), (discussion) => discussionView(site, discussion)),
  ),
  'PUT /merge_requests/:iid/discussions/:id': onMergeRequest(({ site, params }, { discussions }, id) => {
    const discussion = discussions.find((each) => each.id === id);
    if (!discussion) return notFound('Discussion');
    discussion.resolved = params.resolved === 'true';
    return json(200, discussionView(site, discussion));
  }),
  'POST /merge_requests/:iid/discussions/:id/notes': onMergeRequest(reply),
  'GET /merge_requests/:iid/draft_notes': onMergeRequest(({ site, token }, { drafts }) =>
    json(
      200,
      drafts.filter(({ author }) => author === token.user).map((draft) => draftView(site, draft)),
    ),
  ),
  'POST /merge_requests/:iid/draft_notes': onMergeRequest(addDraft),
  'DELETE /merge_requests/:iid/draft_notes/:id': onMergeRequest(({ token }, request, id) => {
    request.drafts = request.drafts.filter((each) => `${each.id}` !== id || each.author !== token.user);
    return { status: 204 };
  }),
  'POST /merge_requests/:iid/draft_notes/bulk_publish': onMergeRequest(async ({ token }, request) => {
    for (const draft of request.drafts.filter(({ author }) => author === token.user))
      draft.body = await runQuickActions(draft.body, request);
    request.publishDrafts(token.user);
    return { status: 204 };
  }),
};

async function reply(
  { site, token, params }: ProjectCall,
  request: MergeRequest,
  id: string,
): Promise<Reply> {
  const discussion = request.discussions.find((each) => each.id === id);
  if (!discussion) return notFound('Discussion');
  if (!params.body?.trim()) return json(400, { error: 'body is missing' });
  const rest = await runQuickActions(params.body, request);
  site.mentions.push(...mentionsIn(rest));
  return json(201, noteView(site, discussion.reply(token.user, rest)));
}

async function addDraft({ site, token, params, sent }: ProjectCall, request: MergeRequest): Promise<Reply> {
  if (!params.note?.trim()) return json(400, { error: 'note is missing' });
  const given = Position.safeParse(sent.position).data;
  if (sent.position !== undefined && !(given && (await namesAFile(request, given))))
    return json(400, { message: { position: ['is incomplete'] } });
  const position = given && {
    path: given.new_path,
    oldPath: given.old_path,
    line: given.new_line,
    oldLine: given.old_line,
  };
  return json(201, draftView(site, request.addDraft(params.note, { position, author: token.user })));
}

/** The line itself is not checked: GitLab stores a draft on a wrong line, and then fails to show it. */
async function namesAFile(request: MergeRequest, position: z.infer<typeof Position>): Promise<boolean> {
  if (!position.new_line && !position.old_line) return false;
  const { files } = await fileDiffs(request);
  return files.some((file) => file.new_path === position.new_path && file.old_path === position.old_path);
}

function discussionView(site: Site, { id, notes, position, resolved }: Discussion) {
  return {
    id,
    individual_note: !position && notes.length === 1,
    notes: notes.map((note) => ({
      ...noteView(site, note),
      position: position && positionView(position),
      resolvable: !note.system,
      resolved: note.system ? undefined : resolved,
    })),
  };
}

function draftView(site: Site, { id, author, body, position }: Draft) {
  return { id, author_id: site.userId(author), note: body, position: positionView(position) };
}

function positionView(position: Draft['position']) {
  return {
    position_type: 'text',
    new_path: position?.path ?? null,
    old_path: position?.oldPath ?? position?.path ?? null,
    new_line: position?.line ?? null,
    old_line: position?.oldLine ?? null,
  };
}
