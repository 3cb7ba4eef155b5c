import { parsePatch } from 'diff';
import picomatch from 'picomatch';
import type { ChangeDiff, DiffPosition, FileDiff } from '../../../core/capabilities/changes.ts';
import { clip } from '../../../core/text/plain.ts';

/** Characters. No one file may crowd out all the others. */
const DIFF_LIMIT = 240_000;
const FILE_LIMIT = 80_000;
const LINE_LIMIT = 1000;

export interface DiffLine {
  readonly position: DiffPosition;
  readonly code: string;
}

export interface Unread {
  readonly path: string;
  readonly why: 'skipped' | 'withheld' | 'too-long' | 'partly';
}

/** What the agent is shown of a diff. A note can stand on these lines and on no others. */
export interface Reading {
  readonly text: string;
  readonly lines: readonly DiffLine[];
  readonly unread: readonly Unread[];
  /** The service itself left files out, and does not say which. */
  readonly isListCut: boolean;
}

export function readDiff({ files, isCut }: ChangeDiff, skipFiles: readonly string[]): Reading {
  const patterns = skipFiles.map((pattern) => (pattern.includes('/') ? pattern : `**/${pattern}`));
  const isSkipped = picomatch(patterns, { dot: true });
  const rows: string[] = [];
  const lines: DiffLine[] = [];
  const unread: Unread[] = [];
  let room = DIFF_LIMIT;

  for (const file of files) {
    const { path, oldPath, status } = file;
    const all = isSkipped(path) ? 'skipped' : (linesOf(file) ?? 'withheld');
    if (typeof all === 'string') {
      unread.push({ path, why: all });
      continue;
    }
    const heading = JSON.stringify({ file: path, status, was: oldPath === path ? undefined : oldPath });
    const shown = thatFit(all, Math.min(room - heading.length, FILE_LIMIT));
    if (room < heading.length || (shown.length === 0 && all.length > 0)) {
      unread.push({ path, why: 'too-long' });
      continue;
    }
    if (shown.length < all.length || shown.some(({ code }) => code.length > LINE_LIMIT))
      unread.push({ path, why: 'partly' });
    const block = [heading, ...shown.map(rowOf)].join('\n');
    rows.push(block);
    lines.push(...shown);
    room -= block.length;
  }
  return { text: rows.join('\n\n'), lines, unread, isListCut: isCut };
}

export function isCutShort({ unread, isListCut }: Reading): boolean {
  return isListCut || unread.some(({ why }) => why !== 'skipped');
}

/** Undefined when the service withheld the patch, or cut it in the middle of a hunk. */
function linesOf({ path, oldPath, patch }: FileDiff): DiffLine[] | undefined {
  if (patch === undefined) return undefined;
  try {
    return parsePatch(patch)
      .flatMap(({ hunks }) => hunks)
      .flatMap(({ oldStart, newStart, lines }) => {
        let [oldLine, line] = [oldStart, newStart];
        return lines
          .filter((row) => !row.startsWith('\\'))
          .map((row) => ({
            code: row.slice(1),
            position: {
              path,
              oldPath,
              ...(!row.startsWith('-') && { line: line++ }),
              ...(!row.startsWith('+') && { oldLine: oldLine++ }),
            },
          }));
      });
  } catch {
    return undefined;
  }
}

function thatFit(lines: readonly DiffLine[], limit: number): DiffLine[] {
  let used = 0;
  return lines.filter((line) => (used += rowOf(line).length + 1) <= limit);
}

/** Every line carries its number, because models miscount from a hunk's header. */
function rowOf({ position: { line, oldLine }, code }: DiffLine): string {
  const sign = oldLine ? ' ' : '+';
  const label = line ? `${sign}${line}` : `-${oldLine}`;
  return `${label}| ${clip(code, LINE_LIMIT)}`;
}
