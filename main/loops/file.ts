import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail, ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import { readText, writeAtomically } from '../files.ts';
import type { Ledger } from '../ledger/index.ts';
import { hasPythonLoops } from '../moving-in/python/edition.ts';
import type { Platform } from '../platform.ts';
import { withEntry, withoutEntry } from './edit.ts';
import { LARGEST_LOOPS_FILE, parseLoops, refuseLargeFile, VERSION } from './parse.ts';
import { accountProblem, checkLoop, storedForm } from './validate.ts';

export const LOOPS_FILE = 'loops.json';
/** Takes its place in a folder whose `loops.json` is, or once was, the Python edition's. */
export const SIDE_FILE = 'loops.v1.json';
const EMPTY = `${JSON.stringify({ version: VERSION, loops: [] }, undefined, 2)}\n`;

/** `loops.json`, which the owner may edit too. Its last good version is what runs. */
export interface LoopsFile {
  all(): readonly LoopConfig[];
  get(id: string): LoopConfig | undefined;
  /** Throws when there is no such loop. */
  named(id: string): LoopConfig;
  /** What is wrong with the file on disk. */
  problem(): Problem | undefined;
  /** Reads the file if it has changed, or if it was wrong, since a new account may have put it right. */
  refresh(): void;
  /** Adds, replaces or removes one entry and keeps the rest of the text. Refuses while the file is wrong. */
  write(id: string, loop: LoopConfig | undefined): void;
  path(): string;
  /** The file's text with these entries added, for the caller to save. Refuses as `write` does. */
  textWith(loops: readonly LoopConfig[]): string;
}

/** The path at which Loop X keeps its loops in this folder. */
export function loopsFileIn(dataFolder: string): string {
  const side = join(dataFolder, SIDE_FILE);
  return existsSync(side) || hasPythonLoops(dataFolder) ? side : join(dataFolder, LOOPS_FILE);
}

export function openLoopsFile(
  { dataFolder, clock }: Platform,
  ledger: Ledger,
  onChange: () => void,
): LoopsFile {
  const side = join(dataFolder, SIDE_FILE);
  let path = existsSync(side) ? side : join(dataFolder, LOOPS_FILE);
  let good = lastGood();
  let problem: Problem | undefined;
  let seen: string | undefined;

  function lastGood(): { text: string; loops: LoopConfig[] } {
    const text = ledger.state.get('last-good-loops') ?? EMPTY;
    try {
      return { text, loops: parseLoops(text, (loop) => checkLoop(loop, clock.now())) };
    } catch {
      // Another version of the app accepted it. Reading the file itself will say what is wrong.
      return { text: EMPTY, loops: [] };
    }
  }

  /** A loop that lost its account has a problem of its own; only an edit can make the file wrong. */
  function checkEntry(entry: LoopConfig): LoopConfig {
    const loop = checkLoop(entry, clock.now());
    const wrong = good.loops.some((old) => isDeepStrictEqual(old, loop))
      ? undefined
      : accountProblem(ledger, loop);
    if (wrong) throw new ProblemError(wrong);
    return loop;
  }

  function accept(text: string, loops = parseLoops(text, checkEntry, basename(path))): void {
    good = { text, loops };
    ledger.state.set('last-good-loops', text);
  }

  function refresh(): void {
    const before = { good, problem };
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      const version = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
      if (version === seen && !problem) return;
      seen = version;
      if (path !== side && hasPythonLoops(dataFolder)) {
        path = side;
        return refresh();
      }
      const text = readText(path, LARGEST_LOOPS_FILE, refuseLargeFile);
      if (text !== undefined && text !== good.text) accept(text);
      problem = text === undefined && good.loops.length > 0 ? missing() : undefined;
    } catch (error) {
      problem = error instanceof ProblemError ? error.problem : unreadable(error);
    }
    if (good !== before.good || problem?.message !== before.problem?.message) onChange();
  }

  function requireGoodFile(): void {
    refresh();
    if (problem && problem.kind !== 'not-found') {
      fail(
        'conflict',
        t('Nothing was saved, so that your edit is not lost. {{cause}}', { cause: problem.message }),
        {
          fix: problem.fix,
        },
      );
    }
  }

  const get = (id: string): LoopConfig | undefined => good.loops.find((loop) => loop.id === id);

  return {
    all: () => good.loops,
    get,
    named: (id) =>
      get(id) ??
      fail('not-found', t('There is no loop named “{{id}}”.', { id }), {
        fix: problem ? problem.message : t('Check the id against the list of loops.'),
      }),
    problem: () => problem,
    refresh,
    path: () => path,
    textWith(loops) {
      requireGoodFile();
      const text = loops.reduce((before, loop) => withEntry(before, -1, storedForm(loop)), good.text);
      parseLoops(text, (loop) => loop);
      return text;
    },
    write(id, loop) {
      requireGoodFile();
      const index = good.loops.findIndex((other) => other.id === id);
      if (index < 0 && !loop) return;
      const text = loop ? withEntry(good.text, index, storedForm(loop)) : withoutEntry(good.text, index);
      const loops = parseLoops(text, checkEntry);
      writeAtomically(path, text);
      accept(text, loops);
      problem = undefined;
      onChange();
    },
  };
}

function missing(): Problem {
  return {
    kind: 'not-found',
    message: t('loops.json is gone. Its last version keeps running.'),
    fix: t('Put the file back, or save any loop to write it again.'),
  };
}

function unreadable(error: unknown): Problem {
  return {
    kind: 'invalid',
    message: t('loops.json cannot be read: {{cause}}', { cause: toProblem(error).message }),
    fix: t('Save it as UTF-8 text that you are allowed to read.'),
  };
}
