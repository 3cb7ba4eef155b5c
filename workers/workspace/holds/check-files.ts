import { posix } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../core/json-text.ts';
import { isTestFile } from './tests.ts';

/** One commit's files. */
export interface Files {
  readonly paths: readonly string[];
  /** Files that a change would add. One counts if it is run and named like a check, as if it had been forgotten. */
  readonly added?: readonly string[];
  read(path: string): Promise<string | undefined>;
}

const MOST_READ = 300;

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** Words after which the program is still to come. */
const LEAD_IN =
  /^(?:\w+=.*|-.*|\d+[smh]?|!|if|then|else|elif|do|while|until|env|exec|time|timeout|nice|command|xargs|sudo|npx|bunx|pnpx|cross-env|uv|poetry|pipenv|pdm|bundle|run|go|xvfb-run)$/;
const INTERPRETER =
  /^(?:(?:ba|z|da|k|fi)?sh|source|\.|node(?:js)?|tsx|ts-node|bun|deno|zx|python[\d.]*|pypy3?|ruby|perl|php|lua|Rscript|pwsh|swift|java|elixir|bats|expect|tclsh|g?awk|include)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|composer|run-[sp]|npm-run-all2?|concurrently|turbo|node)$/;
const TASK_FILES: Readonly<Record<string, RegExp>> = {
  make: /(?:^|\/)(?:(?:GNU)?[Mm]akefile|[^/]+\.mk)$/,
  just: /(?:^|\/)\.?[Jj]ustfile$/,
  task: /(?:^|\/)Taskfile\.ya?ml$/,
};
/** Source in a language whose imports are mostly the code under test, which has to stay free to change. */
const PROGRAM = /\.(?:[cm]?[jt]sx?|py|rb|pl|php|lua|go|java|swift|exs?|R)$/;
const LOOKS_LIKE_A_CHECK =
  /(?:^|[/._-])(?:checks?|checker|verify|verifier|validate|accept(?:ance)?|assert(?:ions?)?|expected|golden|fixtures?|grader?|judge|harness|smoke)(?:[/._-]|$)|^(?:scripts?|tools|ci)\//i;

/**
 * The files that decide what these commands do: whatever they run, directly or through package scripts,
 * task files and other scripts, and whatever any of those names that is a test, a check or an expected result.
 * A file that is only looked at, as in `grep -q done notes.txt`, is what the work is about, and is not among them.
 */
export async function checkFiles(commands: readonly string[], files: Files): Promise<Set<string>> {
  const found = new Set<string>();
  const runnable = [
    ...files.paths,
    ...(files.added ?? []).filter((path) => isOfTheCheck(posix.basename(path))),
  ];
  const seenScripts = new Set<string>();
  let manifests: Promise<Record<string, string>[]> | undefined;

  async function pin(path: string, how: 'run' | 'named'): Promise<void> {
    if (found.has(path)) return;
    found.add(path);
    const text = found.size > MOST_READ ? '' : ((await files.read(path)) ?? '');
    const isShell = /\.(?:ba|z)?sh$/.test(path) || (how === 'run' && !PROGRAM.test(path));
    if (isShell) await readShell(text);
    else if (PROGRAM.test(path)) await readProgram(text, path);
  }

  async function readProgram(text: string, from: string): Promise<void> {
    for (const [, quoted, dotted] of text.matchAll(
      /["'`]([^"'`\n]{1,300})["'`]|\b(?:from|import) +([\w.]+)/g,
    )) {
      const words = quoted?.split(/\s+/) ?? [dotted?.replace(/^\.+/, '').replaceAll('.', '/') ?? ''];
      const named = words.flatMap((word) => modulesNamed(word, from, files.paths));
      for (const path of named.filter((one) => isOfTheCheck(one) || /\.(?:ba|z)?sh$/.test(one)))
        await pin(path, 'named');
    }
  }

  async function readShell(text: string): Promise<void> {
    for (const words of simpleCommands(text)) {
      const [program = '', ...rest] = words.slice(
        Math.max(
          0,
          words.findIndex((word) => !LEAD_IN.test(word)),
        ),
      );
      const name = posix.basename(program);
      const run = program.includes('/') || program.includes('.') ? filesNamed(program, runnable) : [];
      if (INTERPRETER.test(name)) run.push(...scriptsOf(rest, runnable));
      run.push(
        ...files.paths.filter((path) => Object.hasOwn(TASK_FILES, name) && TASK_FILES[name]?.test(path)),
      );
      // As in `cat check.sh | sh`.
      if (name === 'cat' && /\|\s*(?:ba|z)?sh\b/.test(text)) run.push(...scriptsOf(rest, files.paths));
      for (const path of run) await pin(path, 'run');
      for (const path of words.flatMap((word) => filesNamed(word, files.paths)).filter(isOfTheCheck))
        await pin(path, 'named');
      if (PACKAGE_MANAGER.test(name)) await readPackageScripts(rest);
      // A quoted word may be a command of its own, as after `sh -c`, or a program, as after `node -e`.
      for (const word of rest.filter((one) => /[\s(]/.test(one))) {
        await readProgram(word, '');
        if (/sh$|^(?:eval|concurrently)$/.test(name)) await readShell(word);
      }
    }
  }

  async function readPackageScripts(words: readonly string[]): Promise<void> {
    const wanted = words.map((word) => word.replace(/^npm:/, '').replace(/^t$/, 'test'));
    const isWanted = (name: string): boolean =>
      wanted.some((word) =>
        word.endsWith('*') ? name.startsWith(word.replace(/(?<!\*)\*+$/, '')) : name === word,
      );
    for (const scripts of await (manifests ??= packageScripts(files))) {
      for (const [name, script] of Object.entries(scripts)) {
        if (seenScripts.has(script) || !(isWanted(name) || isWanted(name.replace(/^(?:pre|post)/, ''))))
          continue;
        seenScripts.add(script);
        await readShell(script);
      }
    }
  }

  for (const command of commands) await readShell(command);
  return found;
}

function isOfTheCheck(path: string): boolean {
  return isTestFile(path) || LOOKS_LIKE_A_CHECK.test(path);
}

/** Each command of a script as its words, unquoted. It errs towards seeing too many. */
function simpleCommands(text: string): string[][] {
  const commands: string[][] = [[]];
  const plain = text
    .replace(/^[ \t]*#.*|\\\n/gm, '')
    .replace(
      /"?\$\((?:dirname|cd|pwd|git rev-parse)[^\n]{0,300}?\)"?\/|"?\$\{[^}\n]{0,300}\}"?\//g,
      (start) => (start.split('"').length % 2 === 0 ? '"./' : './'),
    );
  for (const [token, single, double] of plain.matchAll(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|[;&|()`{}\n]|[^\s;&|()`{}<>'"]+/g,
  )) {
    if (/^[;&|()`{}\n]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(single ?? double ?? token.replace(/^@/, ''));
    if (double && /\$\(|`/.test(double)) commands.splice(-1, 0, ...simpleCommands(double));
  }
  return commands.filter((words) => words.length > 0);
}

/** The script that an interpreter is given, and the files that its options load first. Later words are data. */
function scriptsOf(words: readonly string[], paths: readonly string[]): string[] {
  const scripts: string[] = [];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? '';
    const named = modulesNamed(before === '-m' ? word.replaceAll('.', '/') : word, '', paths);
    scripts.push(...named);
    const isLoaded = /^(?:-r|--(?:require|import|loader))$/.test(before) || word.startsWith('-');
    if (!isLoaded && (named.length > 0 || /^-[cem]$/.test(before))) break;
  }
  return scripts;
}

function modulesNamed(word: string, from: string, paths: readonly string[]): string[] {
  const name = word.startsWith('.') ? posix.join(posix.dirname(from), word) : word;
  const endings = [
    '',
    '.js',
    '.mjs',
    '.cjs',
    '.ts',
    '.py',
    '.rb',
    '/index.js',
    '/__init__.py',
    '/__main__.py',
  ];
  return endings.flatMap((ending) => filesNamed(name + ending, paths));
}

/** A script may run in any folder, so a name stands for each file whose path ends in it. */
function filesNamed(word: string, paths: readonly string[]): string[] {
  const name = posix
    .normalize(word.replace(/^-[\w-]+=|::.*/g, '').replace(/^\$\w+\//, ''))
    .replace(/^(?:\.\.\/)+/, '');
  if (name.includes('*')) {
    const [start, end] = [name.slice(0, name.indexOf('*')), name.slice(name.lastIndexOf('*') + 1)];
    // Tests that are found by a pattern may still gain cases, as those that a runner finds by itself may.
    return start
      ? paths.filter((path) => path.startsWith(start) && path.endsWith(end) && !isTestFile(path))
      : [];
  }
  return paths.filter((path) => path === name || (/[./]/.test(word) && path.endsWith(`/${name}`)));
}

async function packageScripts(files: Files): Promise<Record<string, string>[]> {
  const manifests = files.paths.filter((path) => /(?:^|\/)(?:package|composer)\.json$/.test(path));
  const scripts: Record<string, string>[] = [];
  for (const path of manifests.slice(0, MOST_READ)) {
    const manifest = Manifest.safeParse(parseJson((await files.read(path)) ?? '')).data;
    if (manifest) scripts.push(manifest.scripts);
  }
  return scripts;
}
