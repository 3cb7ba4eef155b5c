import { posix } from 'node:path';
import type { Touch } from '../../core/goals/grants.ts';
import { workplaceOf } from '../../core/goals/settings.ts';
import { t } from '../../core/i18n/index.ts';
import { readChanges, treeWith, type StoredChange } from '../workspace/git/changes.ts';
import { commitTree, LOOP_X } from '../workspace/git/commit.ts';
import { checkFiles } from '../workspace/holds/check-files.ts';
import { linesOnlyIn } from '../workspace/holds/file-change.ts';
import { protectedPaths } from '../workspace/holds/protected-paths.ts';
import { isTestFile, weakenedTests } from '../workspace/holds/tests.ts';
import type { Site } from './site.ts';

// What the checks are is read from the commit that the goal started from, which no turn can have edited.

const NAMED_AS_A_CHECK = /(?:^|[._-])(?:checks?|verify|accept(?:ance)?|smoke|tests?)(?:[._-]|$)/i;

/** Every path that a change writes, each with what makes it the owner's alone, if anything does. */
export async function touchesOf(
  site: Site,
  base: string,
  commit: string,
  checks: readonly string[],
): Promise<Touch[]> {
  const { repository, clone, origin, settings } = site;
  const paths = await repository.files(origin.base);
  const read = (path: string) => repository.readFile(origin.base, path);
  const changes = await readChanges(clone, base, commit);
  const added = changes.map(({ path }) => path).filter((path) => !paths.includes(path));
  const pinned = await checkFiles([settings.setup, ...settings.checks], { paths, added, read });
  const ofTodos = await todoCheckFiles(site, base, checks);
  // A check may run the very script that is to be mended. The owner says so by naming it in the scope.
  for (const path of settings.scope) for (const files of [pinned, ofTodos]) files.delete(path);
  const workplace = { ...workplaceOf(settings), setup: '' };

  function guardOn(change: StoredChange, path: string): string | undefined {
    // A Mac's disk takes `Check.sh` for `check.sh`.
    if ([...pinned].some((own) => own.toLowerCase() === path.toLowerCase()))
      return t('{{path}} is part of the acceptance checks.', { path });
    if (ofTodos.has(path) && !(isTestFile(path) && onlyGrows(change)))
      return t('{{path}} is part of the todo’s check.', { path });
    const [hold] = [...protectedPaths([change], workplace), ...weakenedTests(change)];
    if (hold) return hold.message;
    const isRewritten = isTestFile(path) && paths.includes(path) && !onlyGrows(change);
    return isRewritten ? t('{{path}} is one of your tests, which may only gain lines.', { path }) : undefined;
  }

  return changes.flatMap((change) =>
    [...new Set([change.path, change.previousPath])].map((path) => ({ path, guard: guardOn(change, path) })),
  );
}

/** A todo's check often runs the code that the todo is about, so only its tests and check scripts count. */
async function todoCheckFiles(site: Site, base: string, checks: readonly string[]): Promise<Set<string>> {
  const { repository, settings } = site;
  const own = checks.filter((check) => !settings.checks.includes(check));
  if (own.length === 0) return new Set();
  const read = (path: string) => repository.readFile(base, path);
  const files = await checkFiles(own, { paths: await repository.files(base), read });
  return new Set(
    [...files].filter((path) => isTestFile(path) || NAMED_AS_A_CHECK.test(posix.basename(path))),
  );
}

/**
 * The commit with the owner's tests as they were, if any has gained lines: one line can switch off the rest.
 * Tests that are new go too, unless a check names them, since they may need what the old ones gained.
 */
export async function withOriginalTests(
  { clone, origin, settings }: Site,
  commit: string,
  granted: readonly string[],
): Promise<string | undefined> {
  const changes = await readChanges(clone, origin.base, commit);
  const tests = changes.filter(({ path }) => isTestFile(path) && !granted.includes(path));
  const grown = tests.filter(onlyGrows);
  if (grown.length === 0) return undefined;
  const isNamed = (path: string): boolean => settings.checks.some((check) => check.includes(path));
  const undone = new Set([
    ...grown,
    ...tests.filter(({ status, path }) => status === 'added' && !isNamed(path)),
  ]);
  const tree = await treeWith(
    clone,
    origin.base,
    changes.filter((change) => !undone.has(change)),
  );
  return commitTree(clone, { tree, base: origin.base, author: LOOP_X, message: 'With the original tests' });
}

function onlyGrows({ status, before, after }: StoredChange): boolean {
  return status === 'modified' && linesOnlyIn(before, after).every((line) => line.trim() === '');
}
