import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type JSONVisitor,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import { CALL_ROOM, DEEPEST, refuseDepth, refuseValues, requireRoom } from '../../core/limits.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { ONE_OFF_LOOP } from '../../core/loops/topics.ts';
import { fail, ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import { parseSettings } from '../parse-settings.ts';

export const VERSION = 1;
export const LARGEST_LOOPS_FILE = 5_000_000;
const MOST_LOOPS = 1000;
const MOST_VALUES = 250_000;
const DIALECT = { allowTrailingComma: true };

const Outline = z.strictObject({ version: z.literal(VERSION), loops: z.array(z.unknown()) });
const Newer = z.object({ version: z.number().gt(VERSION) });

/**
 * Reads JSON that a person may have edited, so it may hold comments and trailing commas. Throws a problem
 * that names the line, the column and the place of the first mistake, its own or that of `read`.
 */
export function parseJsonFile<Value>(file: string, text: string, read: (value: unknown) => Value): Value {
  requireOutline(file, text);
  const root = parseTree(text, [], DIALECT);
  if (!root) throw located(file, text, 0, syntaxProblem(text, undefined));
  const repeated = repeatedName(root);
  if (repeated) {
    const message = t('“{{name}}” is given twice.', { name: String(repeated.value) });
    throw located(file, text, repeated.offset, { kind: 'invalid', message, fix: t('Keep one of the two.') });
  }

  try {
    return read(getNodeValue(root));
  } catch (thrown) {
    const problem = toProblem(thrown);
    throw located(file, text, offsetOf(root, problem.path ?? ''), problem);
  }
}

/** Stops at the first mistake, or where the text is too deep or too full, before a tree is built of it. */
function requireOutline(file: string, text: string): void {
  let [depth, values, offset] = [0, 0, 0];
  function count(at: number): void {
    offset = at;
    if (++values > MOST_VALUES) refuseValues(MOST_VALUES);
  }
  function open(at: number): void {
    count(at);
    if (++depth > DEEPEST) refuseDepth();
  }
  function close(): void {
    depth--;
  }
  const visitor: JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onLiteralValue: (_, at) => count(at),
    onError(error, at) {
      offset = at;
      throw new ProblemError(syntaxProblem(text, { error, offset }));
    },
  };
  try {
    visit(text, visitor, DIALECT);
  } catch (thrown) {
    throw located(file, text, offset, toProblem(thrown));
  }
}

export function refuseLargeFile(): never {
  return fail('invalid', t('loops.json is larger than 5 MB.'), {
    fix: t('Remove the loops that you no longer need, or shorten their settings.'),
  });
}

/** Reads the text of `loops.json`. `check` sees each loop. */
export function parseLoops(
  text: string,
  check: (loop: LoopConfig) => LoopConfig,
  file = 'loops.json',
): LoopConfig[] {
  // The app must never write a file that it would then refuse to read.
  if (Buffer.byteLength(text) > LARGEST_LOOPS_FILE) refuseLargeFile();
  return parseJsonFile(file, text, (value) => loopsIn(value, check));
}

function loopsIn(value: unknown, check: (loop: LoopConfig) => LoopConfig): LoopConfig[] {
  let at = '';
  try {
    if (Newer.safeParse(value).success) {
      fail('unsupported', t('The file is for a newer Loop X.'), {
        fix: t('Install the newer version again.'),
        path: 'version',
      });
    }
    const entries = parseSettings(Outline, value, '').loops;
    if (entries.length > MOST_LOOPS) {
      fail('invalid', t('Loop X keeps up to {{limit}} loops.', { limit: MOST_LOOPS }), {
        fix: t('Remove one that you no longer need.'),
        path: 'loops',
      });
    }
    const loops: LoopConfig[] = [];
    for (const [index, entry] of entries.entries()) {
      at = `loops.${index}`;
      requireRoom(entry, CALL_ROOM);
      const loop = check(parseSettings(LoopConfig, entry, ''));
      refuseTakenId(loops, loop.id);
      loops.push(loop);
    }
    return loops;
  } catch (thrown) {
    const problem = toProblem(thrown);
    const path = [at, problem.path].filter(Boolean).join('.');
    throw new ProblemError({ ...problem, path });
  }
}

/** Ids name files, and a Mac's disk does not tell capitals from small letters. */
export function refuseTakenId(loops: readonly LoopConfig[], id: string): void {
  const taken = [ONE_OFF_LOOP, ...loops.map((loop) => loop.id.toLowerCase())];
  if (!taken.includes(id.toLowerCase())) return;
  fail('conflict', t('There is already a loop named “{{id}}”.', { id }), {
    fix: t('Choose another id.'),
    path: 'id',
  });
}

function located(file: string, text: string, offset: number, problem: Problem): ProblemError {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  const values = {
    file,
    line: lines.length,
    column: (lines.at(-1)?.length ?? 0) + 1,
    cause: problem.message,
  };
  const message = problem.path
    ? t('{{file}}, line {{line}}, column {{column}} ({{path}}): {{cause}}', {
        ...values,
        path: problem.path,
      })
    : t('{{file}}, line {{line}}, column {{column}}: {{cause}}', values);
  return new ProblemError({
    ...problem,
    kind: 'invalid',
    message,
    fix: problem.fix ?? t('Correct it and save the file.'),
  });
}

/** Where the value at this path is, or else the nearest one that holds it. */
function offsetOf(root: Node, path: string): number {
  const steps = path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  for (let length = steps.length; length > 0; length--) {
    const node = findNodeAtLocation(root, steps.slice(0, length));
    if (node) return node.offset;
  }
  return root.offset;
}

function repeatedName({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const name = type === 'object' ? child.children?.[0] : undefined;
    if (name && seen.has(name.value)) return name;
    seen.add(name?.value);
    const inner = repeatedName(child);
    if (inner) return inner;
  }
  return undefined;
}

function syntaxProblem(text: string, error: Pick<ParseError, 'error' | 'offset'> | undefined): Problem {
  const problem = (message: string, fix: string): Problem => ({ kind: 'invalid', message, fix });
  if (!error || text.trim() === '') {
    return problem(t('The file is empty.'), t('Write {"version": 1, "loops": []} for no loops.'));
  }
  if (/^['‘’“”]/.test(text.slice(error.offset))) {
    return problem(t('This is the wrong kind of quotation mark.'), t('Use straight double ones.'));
  }
  switch (printParseErrorCode(error.error)) {
    case 'CommaExpected':
      return problem(t('A comma is missing.'), t('Add one after the value before this.'));
    case 'ColonExpected':
      return problem(t('A colon is missing.'), t('Add one after the name.'));
    case 'CloseBraceExpected':
    case 'CloseBracketExpected':
      return problem(t('A bracket was never closed.'), t('Add the missing } or ].'));
    case 'UnexpectedEndOfString':
      return problem(t('A text was never closed.'), t('Add the missing quotation mark.'));
    default:
      return problem(
        t('This is not JSON.'),
        t('Put names and texts in double quotation marks, with commas between entries.'),
      );
  }
}
