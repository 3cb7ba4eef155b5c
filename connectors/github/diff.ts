import { z } from 'zod';
import type { ChangeDiff, ChangeRef, DiffPosition, FileDiff } from '../../core/capabilities/changes.ts';
import { t } from '../../core/i18n/index.ts';
import { pullAt, readPull, referenceOf } from './pulls.ts';
import { FileReply, type LineCommentReply } from './replies.ts';
import { PAGE, type Session } from './session.ts';

const STATUS: Readonly<Record<string, FileDiff['status']>> = {
  added: 'added',
  copied: 'added',
  removed: 'deleted',
  renamed: 'renamed',
};

export async function readDiff(session: Session, ref: ChangeRef): Promise<ChangeDiff> {
  const { head, base, repository } = await readPull(session, ref);
  const files = await readFiles(session, ref);
  // The list of files does not say which commit it is of.
  const after = await readPull(session, ref);
  if (after.head.sha !== head.sha) {
    throw session.transport.error({
      kind: 'unavailable',
      message: t('{{reference}} got a new commit while it was being read.', {
        reference: referenceOf(after),
      }),
      fix: t('Loop X waits and tries again.'),
    });
  }
  // Only a comparison's first page repeats the files.
  const compared = await session.read(
    z.object({ merge_base_commit: z.object({ sha: z.string() }) }),
    session.api.repos.compareCommits({
      ...repository.at,
      base: base.sha,
      head: head.sha,
      per_page: 1,
      page: 2,
    }),
  );
  return {
    range: { base: compared.merge_base_commit.sha, start: base.sha, head: head.sha },
    files,
    // GitHub lists 3,000 at most.
    isCut: files.length < (after.changed_files ?? 0),
  };
}

async function readFiles(session: Session, ref: ChangeRef): Promise<FileDiff[]> {
  const call = session.api.pulls.listFiles({ ...(await pullAt(session, ref)), ...PAGE });
  return (await session.read(FileReply.array(), call)).map((file) => {
    const status = STATUS[file.status] ?? 'modified';
    const isRenamed = status === 'renamed';
    return {
      path: file.filename,
      oldPath: (isRenamed && file.previous_filename) || file.filename,
      status,
      patch: file.patch ?? (isRenamed && file.changes === 0 ? '' : undefined),
    };
  });
}

/** Places line comments. They name only a file's new path, so the old one comes from the diff. */
export async function positionsIn(
  session: Session,
  ref: ChangeRef,
  comments: readonly LineCommentReply[],
): Promise<(comment: LineCommentReply) => DiffPosition> {
  const files = comments.length > 0 ? await readFiles(session, ref) : [];
  const oldPaths = new Map(files.map(({ path, oldPath }) => [path, oldPath]));
  return (comment) => {
    const { path, side, line } = comment;
    // `line` follows later commits, but is missing from pending and outdated comments.
    const now = line ? { [side === 'LEFT' ? 'oldLine' : 'line']: line } : {};
    return { path, oldPath: oldPaths.get(path) ?? path, ...lastLineOf(comment.diff_hunk), ...now };
  };
}

/** A comment's hunk ends with the line that it is about. One about a whole file has none. */
function lastLineOf(hunk: string): Pick<DiffPosition, 'line' | 'oldLine'> {
  const [header = '', ...rest] = hunk.split('\n');
  const [, oldStart, start] = /^@@ -(\d+)\S* \+(\d+)/.exec(header) ?? [];
  const marks = rest.map((line) => line[0]).filter((mark) => mark && mark !== '\\');
  if (!start || marks.length === 0) return {};
  const reach = (from: unknown, other: string): number =>
    Number(from) + marks.filter((mark) => mark !== other).length - 1;
  return {
    ...(marks.at(-1) !== '-' && { line: reach(start, '-') }),
    ...(marks.at(-1) !== '+' && { oldLine: reach(oldStart, '+') }),
  };
}
