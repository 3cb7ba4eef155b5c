import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import type { Issue } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { shortHash } from '../short-hash.ts';
import { decodeText } from './decode.ts';
import { parseIssueText } from './issue-text.ts';

export const ISSUES_FOLDER = '.loop/issues';
const MAX_FILE_BYTES = 2 ** 20;
const MAX_FILES = 5000;
const MARKDOWN = /\.(?:md|markdown)(?:\.txt)?$/i;
/** Editors' lock and backup files, and a note about the folder itself. */
const NOT_AN_ISSUE = /^[.#]|^~\$|~$|^readme\.md$/i;

export interface IssueFolder {
  /** In the order of their names, with numbers read as numbers. */
  readonly files: { readonly name: string; readonly issue: Issue }[];
  /** Why each other file that looks like an issue was left out. */
  readonly errors: string[];
}

export async function readIssueFolder(root: string, project: string): Promise<IssueFolder> {
  const folder: IssueFolder = { files: [], errors: [] };
  for (const name of await listNames(join(root, ISSUES_FOLDER))) {
    if (/\.(?:txt|rtf|docx?)$/i.test(name) && !MARKDOWN.test(name)) {
      folder.errors.push(
        t('{{name}} is left out. Save it as plain text with a name that ends in .md.', { name }),
      );
    }
    if (!MARKDOWN.test(name)) continue;
    const file = await readInside(root, join(root, ISSUES_FOLDER, name), MAX_FILE_BYTES);
    if (!file) {
      folder.errors.push(
        t('{{name}} is left out. It must be a readable file inside the repository, of 1 MB at most.', {
          name,
        }),
      );
      continue;
    }
    const source = decodeText(file.bytes);
    if (!source.trim()) continue;
    const stem = name.replace(MARKDOWN, '').normalize();
    const text = parseIssueText(source, stem);
    const plainId = folder.files.some((other) => other.name.replace(MARKDOWN, '').normalize() === stem)
      ? name
      : stem;
    // A file's name usually gives its title away, and ids and references are shown anywhere.
    const issue = text.confidential && !/^\d+$/.test(plainId) ? shortHash(plainId, 8) : plainId;
    const identity = { project, issue, reference: `${basename(root)}#${issue}` };
    const version = shortHash(JSON.stringify(text).normalize());
    folder.files.push({
      name,
      issue: { ...text, ...identity, createdAt: file.createdAt, updatedAt: file.updatedAt, version },
    });
  }
  return folder;
}

/** Undefined unless it is a small, plain file in the repository: a link could lead to the owner's keys. */
export async function readInside(
  root: string,
  path: string,
  maxBytes: number,
): Promise<{ bytes: Buffer; createdAt: string; updatedAt: string } | undefined> {
  try {
    const real = await realpath(path);
    const info = await stat(real);
    const isInside =
      real.startsWith(root + sep) && !real.slice(root.length).toLowerCase().split(sep).includes('.git');
    if (!isInside || !info.isFile() || info.size > maxBytes) return undefined;
    return {
      bytes: await readFile(real),
      createdAt: new Date(info.birthtimeMs || info.mtimeMs).toISOString(),
      updatedAt: info.mtime.toISOString(),
    };
  } catch {
    return undefined;
  }
}

async function listNames(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    return fail('invalid', t('The folder {{folder}} cannot be read.', { folder }), {
      fix: t(
        'Check that it is a folder, and that Loop X may open it under Privacy & Security in System Settings.',
      ),
    });
  });
  if (names.length > MAX_FILES) {
    fail('invalid', t('{{folder}} holds more than {{limit}} files.', { folder, limit: MAX_FILES }), {
      fix: t('Move finished issues into a subfolder.'),
    });
  }
  return names
    .filter((name) => !NOT_AN_ISSUE.test(name))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
}
