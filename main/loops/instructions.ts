import { join } from 'node:path';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { readText, writeAtomically } from '../files.ts';

const LONGEST = 100_000;
const MOST_BYTES_A_CHARACTER = 4;

export function instructionsPath({ platform }: Context, loop: string | undefined): string {
  const folder = join(platform.dataFolder, 'instructions');
  return loop === undefined ? join(folder, 'global.md') : join(folder, 'loops', `${loop}.md`);
}

/** The owner's additions for one loop, or without `loop` for all. */
export function readInstructions(context: Context, loop?: string): string {
  const path = instructionsPath(context, loop);
  const refuse = (): never =>
    fail('invalid', t('{{path}} is longer than 100,000 characters.', { path }), { fix: t('Shorten it.') });
  const text = readText(path, LONGEST * MOST_BYTES_A_CHARACTER, refuse)?.trim() ?? '';
  return text.length > LONGEST ? refuse() : text;
}

export function writeInstructions(context: Context, loop: string | undefined, text: string): void {
  writeAtomically(instructionsPath(context, loop), text && `${text}\n`);
}

export function instructionsForRun(context: Context, loop: string): string {
  return [readInstructions(context), readInstructions(context, loop)].filter(Boolean).join('\n\n');
}
