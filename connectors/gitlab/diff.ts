import { z } from 'zod';
import type { ChangeDiff, ChangeRef, FileDiff } from '../../core/capabilities/changes.ts';
import { t } from '../../core/i18n/index.ts';
import { readMergeRequest, referenceOf } from './merge-requests.ts';
import { readUpTo } from './paging.ts';
import { Text } from './replies.ts';
import type { Session } from './session.ts';

/** Small pages, since each entry holds a whole patch. */
const FILES = { most: 300, perPage: 30 };

const DiffReply = z.object({
  old_path: z.string(),
  new_path: z.string(),
  a_mode: Text,
  b_mode: Text,
  diff: Text,
  new_file: z.boolean(),
  renamed_file: z.boolean(),
  deleted_file: z.boolean(),
  collapsed: z.boolean().nullish(),
  too_large: z.boolean().nullish(),
});
type DiffReply = z.infer<typeof DiffReply>;

export async function readDiff(session: Session, ref: ChangeRef): Promise<ChangeDiff> {
  const before = await readMergeRequest(session, ref);
  const { items, isCut } = await readUpTo(session, DiffReply, FILES, (paging) =>
    session.api.MergeRequests.allDiffs<false, 'offset'>(ref.project, Number(ref.change), paging),
  );
  // The pages name no commit, so only a second look shows that they all belong to this range.
  const { diff_refs: refs, changes_count: count } = await readMergeRequest(session, ref);
  if (!refs?.base_sha || JSON.stringify(refs) !== JSON.stringify(before.diff_refs)) {
    throw session.transport.error({
      kind: 'unavailable',
      message: t('GitLab is still working out the diff of {{reference}}.', {
        reference: referenceOf(before),
      }),
      fix: t('Loop X waits and tries again.'),
    });
  }
  return {
    range: { base: refs.base_sha, start: refs.start_sha, head: refs.head_sha },
    files: items.map(toFileDiff),
    // Past its own limit, GitLab counts like "1000+".
    isCut: isCut || count.endsWith('+'),
  };
}

function toFileDiff(reply: DiffReply): FileDiff {
  return { path: reply.new_path, oldPath: reply.old_path, status: statusOf(reply), patch: patchOf(reply) };
}

function statusOf(reply: DiffReply): FileDiff['status'] {
  if (reply.new_file) return 'added';
  if (reply.deleted_file) return 'deleted';
  return reply.renamed_file ? 'renamed' : 'modified';
}

function patchOf(reply: DiffReply): string | undefined {
  const start = reply.diff.search(/^@@ /m);
  if (start >= 0) return reply.diff.slice(start);
  // Words in place of hunks mean a binary file.
  if (reply.diff || reply.too_large || reply.collapsed) return undefined;
  // Older servers withhold a patch without saying so. Then only a rename or a new mode explains an empty one.
  const saysSo = typeof reply.too_large === 'boolean';
  const newMode = statusOf(reply) === 'modified' && reply.a_mode !== reply.b_mode;
  return saysSo || reply.renamed_file || newMode ? '' : undefined;
}
