import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { fail, toProblem, type ProblemKind } from '../core/problem.ts';
import { LARGEST_SAVED_TEXT, savedText } from '../core/text/saved-text.ts';
import { absolutePath } from './arguments.ts';
import { textOrInput } from './input.ts';
import type { Terminal } from './session.ts';

/** The text of a file that the owner saved, where `-` stands for standard input. */
export async function readSavedFile(
  file: string,
  terminal: Terminal,
  fix = 'Check its path.',
): Promise<string> {
  if (file === '-') return textOrInput(file, terminal);
  const path = absolutePath(file);
  const bytes = await buffer(createReadStream(path, { end: LARGEST_SAVED_TEXT })).catch(() =>
    fail('invalid', `The file ${path} cannot be read.`, { fix }),
  );
  return savedText(bytes, file);
}

/** Never replaces a file. Only the owner can read the new one. */
export async function saveNewFile(
  path: string,
  text: string,
  otherwise: ProblemKind = 'invalid',
): Promise<void> {
  await writeFile(path, text, { flag: 'wx', mode: 0o600 }).catch((error: unknown) =>
    fail(otherwise, `The file was not written: ${toProblem(error).message}.`, {
      fix: 'Name a file that does not exist yet, in a folder that does.',
    }),
  );
}
