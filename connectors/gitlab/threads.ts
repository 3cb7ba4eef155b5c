import { z } from 'zod';
import type { ChangeRef, DiffPosition, DraftNote, Thread } from '../../core/capabilities/changes.ts';
import { closingMarker } from '../marker.ts';
import { toComment } from './issues.ts';
import { readMergeRequest } from './merge-requests.ts';
import { NoteReply, Text } from './replies.ts';
import { PAGE_SIZE, type Session } from './session.ts';

/** A draft about the whole change has one too, with every field null. */
const PositionReply = z
  .object({ new_path: Text, old_path: Text, new_line: z.int().nullish(), old_line: z.int().nullish() })
  .nullish()
  .transform((position): DiffPosition | undefined => {
    if (!position?.new_line && !position?.old_line) return undefined;
    return {
      path: position.new_path || position.old_path,
      oldPath: position.old_path || position.new_path,
      line: position.new_line ?? undefined,
      oldLine: position.old_line ?? undefined,
    };
  });

const DiscussionReply = z.object({
  id: z.string(),
  notes: z.array(NoteReply.extend({ position: PositionReply, resolved: z.boolean().nullish() })),
});
const DraftReply = z.object({ id: z.number(), note: Text, position: PositionReply });

export async function readThreads(session: Session, ref: ChangeRef): Promise<Thread[]> {
  const { api, read, me } = session;
  const user = await me();
  const { web_url: url } = await readMergeRequest(session, ref);
  const call = api.MergeRequestDiscussions.all(ref.project, Number(ref.change), { perPage: PAGE_SIZE });
  return (await read(DiscussionReply.array(), call)).flatMap(({ id, notes }) => {
    const written = notes.filter((note) => !note.system);
    if (written.length === 0) return [];
    return {
      id,
      position: written[0]?.position,
      resolved: written.every((note) => note.resolved),
      comments: written.map((note) => ({
        ...toComment(note, user.id),
        authorId: `${note.author.id}`,
        url: `${url}#note_${note.id}`,
      })),
    };
  });
}

export async function readDrafts({ api, read }: Session, ref: ChangeRef): Promise<DraftNote[]> {
  const drafts = await read(
    DraftReply.array(),
    api.MergeRequestDraftNotes.all(ref.project, Number(ref.change)),
  );
  return drafts
    .toSorted((one, other) => one.id - other.id)
    .map(({ id, note, position }) => ({
      id: `${id}`,
      body: note,
      position,
      origin: closingMarker(note) ? 'loopx' : 'person',
    }));
}
