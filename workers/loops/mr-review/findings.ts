import { z } from 'zod';
import { DiffPosition, type ThreadComment } from '../../../core/capabilities/changes.ts';
import { fold, oneLine } from '../../../core/text/plain.ts';
import type { DiffLine } from './reading.ts';

/** Letters and digits. Shorter texts and lines of code turn up again by chance. */
const DISTINCTIVE = 12;

export const Finding = z.object({
  severity: z.enum(['bug', 'risk', 'suggestion', 'question']),
  file: z.string().describe('The file’s path as the diff gives it. Empty for the change as a whole.'),
  line: z.number().describe('The number before the line in the diff, or 0 for the file as a whole.'),
  removed: z.boolean().describe('True if it is a removed line, marked with a minus.'),
  code: z.string().describe('That one line’s code, copied exactly, without its sign and number.'),
  text: z.string().describe('What is wrong, when it matters, and what to do instead. Markdown.'),
});
export type Finding = z.infer<typeof Finding>;

/** Loop X's earlier notes on a change, each with the code that it stood on. */
export const EarlierNotes = z.array(z.object({ position: DiffPosition, code: z.string(), text: z.string() }));
export type EarlierNotes = z.infer<typeof EarlierNotes>;

/** A note on the change, be it published or a draft. */
export type Said = Pick<ThreadComment, 'body' | 'origin'> & { readonly position?: DiffPosition };

/** The line whose number and code both fit. Failing that, the file's only line with that code. */
export function lineFor(
  lines: readonly DiffLine[],
  { file, line, removed, code }: Finding,
): DiffLine | undefined {
  const wanted = oneLine(code);
  const byPath = lines.filter(({ position }) => position.path === file);
  const ofFile = byPath.length > 0 ? byPath : lines.filter(({ position }) => position.oldPath === file);
  const fitting = ofFile.filter((one) => {
    const own = oneLine(one.code);
    return own === wanted || (wanted.length >= DISTINCTIVE && own.includes(wanted));
  });
  const exact = fitting.find(({ position }) =>
    removed ? !position.line && position.oldLine === line : position.line === line,
  );
  return exact ?? (wanted && fitting.length === 1 ? fitting[0] : undefined);
}

/** It is in the same words as a note that is there, or about the very code that Loop X has a note on. */
export function isSaidAlready(
  { text }: Finding,
  on: DiffLine | undefined,
  said: readonly Said[],
  earlier: EarlierNotes,
): boolean {
  const isHere = ({ path }: DiffPosition): boolean =>
    !on || [on.position.path, on.position.oldPath].includes(path);
  if (said.some(({ body, position }) => (!position || isHere(position)) && repeats(body, text))) return true;
  if (!on || lettersOf(on.code).length < DISTINCTIVE) return false;
  return earlier.some(
    (note) =>
      isHere(note.position) &&
      oneLine(note.code) === oneLine(on.code) &&
      said.some((one) => isNote(one, note)),
  );
}

/** The owner may have reworded it, or a push may have moved it, but hardly both. */
function isNote({ body, position, origin }: Said, note: EarlierNotes[number]): boolean {
  const { path, line, oldLine } = note.position;
  const isInPlace = position?.path === path && position.line === line && position.oldLine === oldLine;
  return (origin === 'loopx' && isInPlace) || repeats(body, note.text);
}

function repeats(body: string, text: string): boolean {
  const letters = lettersOf(text);
  return letters.length >= DISTINCTIVE && lettersOf(body).includes(letters);
}

/** Leaves out all that making a text inert adds to it. */
function lettersOf(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}]/gu, '');
}
