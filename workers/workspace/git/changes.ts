import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile } from '../../../core/evidence.ts';
import type { FileChange } from '../holds/file-change.ts';
import type { BareClone, TreeEntry } from './bare-clone.ts';
import { failGit, fieldsOf } from './run.ts';

const STATUSES: Readonly<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted', R: 'renamed' };
const NO_OBJECT = '0'.repeat(40);
const DIFF = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv'];

/** A changed file with its text on both sides, and the blob that it now is. */
export type StoredChange = FileChange & TreeEntry;

export async function readChanges(clone: BareClone, base: string, commit: string): Promise<StoredChange[]> {
  const fields = fieldsOf(await clone.run([...DIFF, '-z', '--raw', '--numstat', base, commit])).values();
  const next = () => fields.next().value ?? '';
  const files = [];
  const counts = [];
  for (const field of fields) {
    if (field.startsWith(':')) {
      const [, mode = '', previous = '', object = '', letters = ''] = field.split(' ');
      const status = STATUSES[letters.charAt(0)] ?? 'modified';
      const previousPath = next();
      const path = status === 'renamed' ? next() : previousPath;
      files.push({ path, previousPath, status, mode, object, previous });
    } else {
      const [added, removed, path] = field.split('\t');
      counts.push({ added: Number(added) || 0, removed: Number(removed) || 0 });
      // A rename's two paths follow as fields of their own.
      if (path === '' && next()) next();
    }
  }
  const blobs = await readBlobs(
    clone,
    files.flatMap(({ previous, object }) => [previous, object]),
  );
  const changes: StoredChange[] = [];
  for (const [index, { previous, ...file }] of files.entries()) {
    const texts = { before: blobs.get(previous) ?? '', after: blobs.get(file.object) ?? '' };
    changes.push({ ...file, ...texts, added: 0, removed: 0, ...counts[index] });
  }
  return changes;
}

async function readBlobs(clone: BareClone, objects: string[]): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  const input = objects.filter((object) => object !== NO_OBJECT).join('\n');
  if (!input) return blobs;
  const { ok, stdout, stderr } = await clone.attempt(['cat-file', '--batch'], { input: `${input}\n` });
  if (!ok) failGit(stderr);
  for (let at = 0; at < stdout.length;) {
    const start = stdout.indexOf('\n', at) + 1;
    const [object = '', , size] = stdout.toString('utf8', at, start - 1).split(' ');
    blobs.set(object, stdout.toString('utf8', start, start + Number(size ?? 0)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

export function unifiedDiff(clone: BareClone, base: string, commit: string): Promise<string> {
  return clone.run([...DIFF, '--patch', base, commit]);
}

/** The base's tree with only some of a commit's changes. */
export async function treeWith(
  clone: BareClone,
  base: string,
  changes: readonly StoredChange[],
): Promise<string> {
  // Git would wait for ever on an input that is empty.
  if (changes.length === 0) return clone.run(['rev-parse', `${base}^{tree}`]);
  const env = { GIT_INDEX_FILE: join(clone.projectFolder, `index-${randomUUID()}`) };
  const removals = changes.map(({ previousPath }) => `0 ${NO_OBJECT}\t${previousPath}\0`);
  const entries = changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}\0`);
  try {
    await clone.run(['read-tree', base], { env });
    await clone.run(['update-index', '-z', '--index-info'], {
      env,
      input: [...removals, ...entries].join(''),
    });
    return await clone.run(['write-tree'], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
