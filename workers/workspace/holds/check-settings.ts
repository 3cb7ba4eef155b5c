import { basename, posix } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../core/json-text.ts';
import type { ProjectSettings } from '../../../core/project-settings.ts';
import { type FileChange, linesOnlyIn } from './file-change.ts';
import { isTestFile } from './tests.ts';

const Manifest = z.record(z.string(), z.unknown());

/** The parts of package.json and composer.json that decide what a check runs. */
const MANIFEST_KEYS = [
  'scripts',
  'jest',
  'mocha',
  'ava',
  'tap',
  'c8',
  'nyc',
  'xo',
  'standard',
  'eslintConfig',
  'eslintIgnore',
  'prettier',
  'husky',
  'simple-git-hooks',
  'lint-staged',
  'packageManager',
  'volta',
  'workspaces',
  'wireit',
];

const CHECK_SECTION =
  /pytest|ruff|mypy|pyright|flake8|pylint|black|isort|coverage|tox|nosetests|poe|taskipy|pdm\.scripts|hatch\.envs|lints|^\[+(?:test|lib)\]/;
const CHECK_WORDS =
  /surefire|failsafe|skipTests|test\.skip|<skip>|<exclude|testFailureIgnore|ignoreFailures|checkstyle|spotless|detekt|\benabled\s*=|\bexclude(?:Tags|TestsMatching)?\s*(?:\(\s*)?["']|\bonlyIf\b|\btest\s*\{|add_test|enable_testing|\.testTarget/;
const HOOKS_INTO_PYTEST =
  /\bpytest_(?:collection|ignore_collect|runtest|sessionfinish|pyfunc_call)|collect_ignore/;

function manifestParts(text: string): string {
  const manifest = Manifest.safeParse(parseJson(text || '{}')).data;
  return manifest ? JSON.stringify(MANIFEST_KEYS.map((key) => manifest[key])) : text;
}

function sections(text: string): string {
  const isAboutChecks = (section: string) => CHECK_SECTION.test(section.split('\n', 1)[0] ?? '');
  return text
    .split(/^(?=\[)/m)
    .filter(isAboutChecks)
    .map((section) => section.trim())
    .join('\n');
}

/** For files that hold much else, such as dependencies: whether the part about checks changed. */
export function changesCheckSettings({ path, before, after }: FileChange): boolean {
  const name = basename(path);
  const touches = (words: RegExp) =>
    [...linesOnlyIn(after, before), ...linesOnlyIn(before, after)].some((line) => words.test(line));
  if (/^(?:package|composer)\.json$/.test(name)) return manifestParts(before) !== manifestParts(after);
  if (/^(?:pyproject\.toml|setup\.cfg|Cargo\.toml)$/.test(name)) return sections(before) !== sections(after);
  if (/^(?:pom\.xml|.*\.gradle(?:\.kts)?|CMakeLists\.txt|Package\.swift)$/.test(name))
    return touches(CHECK_WORDS);
  if (name === 'conftest.py') return touches(HOOKS_INTO_PYTEST);
  if (name.startsWith('vite.config.')) return /\btest\s*:/.test(before + after);
  return false;
}

const RUNS_A_FILE =
  /(?:^|[;&|(\n])[^\S\n]*(?:\w+=\S*\s+)*(?:(?:ba|z)?sh\s+|(?:node|tsx|bun|python3?|ruby|perl|php|source|\.)\s+(?:-(?!-test|m\b)\S+\s+)*)?["']?([\w@./][\w@./-]*)/g;

/** Whether the owner's commands run this file as their script. Test files that they name do not count. */
export function isCheckScript(
  path: string,
  settings: Pick<ProjectSettings, 'setup' | 'lint' | 'test'>,
): boolean {
  const commands = [settings.setup, settings.lint, settings.test].join('\n');
  const isRun = [...commands.matchAll(RUNS_A_FILE)].some(([, file = '']) => posix.normalize(file) === path);
  return (
    isRun && (!isTestFile(path) || /(?:^|\/)(?:run[^/]*|tests?\.sh)$|^(?:scripts?|bin|tools)\//.test(path))
  );
}
