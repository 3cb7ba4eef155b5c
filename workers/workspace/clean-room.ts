import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type CheckResult, type Evidence, hasPassed } from '../../core/evidence.ts';
import { t } from '../../core/i18n/index.ts';
import type { Confinement, ProcessContext } from '../process/context.ts';
import type { CheckRunner } from './checks.ts';
import { copyFolder, optional, removeFolder } from './folders.ts';
import type { BareClone } from './git/bare-clone.ts';
import { readChanges, type StoredChange, treeWith } from './git/changes.ts';
import { commitTree, LOOP_X } from './git/commit.ts';
import { fieldsOf } from './git/run.ts';
import { addsTests, isTestFile } from './holds/tests.ts';
import { openToRegistries, withTokens } from './registries.ts';
import { makeScratch, type Place, placeAt } from './sandbox/confinement.ts';
import { resetTo } from './sandbox/git.ts';
import type { WorkspaceRequest } from './types.ts';

const DEPENDENCY_FILE =
  /(?:^|\/)(?:package\.json|.*[.-]lock(?:\.json|\.yaml|b)?|npm-shrinkwrap\.json|pyproject\.toml|requirements.*\.txt|setup\.(?:py|cfg)|Pipfile|go\.(?:mod|sum)|Cargo\.toml|Gemfile|pom\.xml|.*\.gradle(?:\.kts)?|composer\.json|mix\.exs|.*\.csproj)$/;

export interface CleanRoomParts {
  readonly clone: BareClone;
  readonly request: WorkspaceRequest;
  readonly runner: CheckRunner;
  /** The base, or where an agent's commits in it branch off. Only its set-up gets tokens. */
  readonly trusted: string;
  /** Holds a fresh checkout of the base. */
  readonly place: Place;
  readonly walls: Confinement;
  /** Where the snapshot goes. No sandbox can reach it. */
  readonly snapshot: string;
}

export interface CleanRoom {
  /** Takes the snapshot, and leaves the base set up. It happens once. */
  prepare(): Promise<CheckResult | undefined>;
  /** Lint, then test, on what is in the room now, up to the first failure. */
  check(on: 'base' | 'change'): Promise<CheckResult[]>;
  verify(commit: string): Promise<Pick<Evidence, 'checks' | 'withoutFix'>>;
  /** Set-up and then these commands on this commit, up to the first failure. */
  run(commit: string, commands: readonly string[]): Promise<CheckResult[]>;
  /** Hands the package cache, as the trusted set-up left it, to the project's next workspace. */
  saveCache(): Promise<void>;
}

/**
 * Where Loop X runs checks. The agent is never in it. Each verification starts from a snapshot taken right
 * after the trusted set-up, put back at the same path, since installed packages often record where they are.
 * So agent-written code never meets a token, and nothing that it writes is there the next time.
 */
export function cleanRoom(context: ProcessContext, parts: CleanRoomParts): CleanRoom {
  const { clone, request, runner, trusted, place, walls, snapshot } = parts;
  const { settings, registries, base } = request;
  const setupWalls = openToRegistries(walls, registries);
  const projectCache = join(clone.projectFolder, 'cache');
  let prepared: Promise<CheckResult | undefined> | undefined;
  let hasSnapshot = false;
  let setupNeedsToken = false;

  async function setUpBase(): Promise<CheckResult | undefined> {
    // Taken, not shared: a second job on the project meanwhile starts with an empty one.
    await optional(rename(projectCache, place.cache));
    if (trusted !== base) await resetTo(context, clone, place.tree, trusted);
    const setup = settings.setup
      ? await withTokens(place, setupWalls, registries, (lent) => runner.withRerun('setup', lent))
      : undefined;
    await copyFolder(context, place.root, snapshot);
    hasSnapshot = true;
    if (trusted === base || (setup && !hasPassed(setup))) return setup;
    return (await load(base)) ?? setup;
  }

  async function restore(commit: string): Promise<void> {
    await copyFolder(context, snapshot, place.root);
    await makeScratch(place);
    await resetTo(context, clone, place.tree, commit);
  }

  /** Set-up runs again, because it may build the code. It gets the warm cache and no token. */
  async function load(commit: string): Promise<CheckResult | undefined> {
    await restore(commit);
    const paths = fieldsOf(await clone.run(['diff-tree', '-r', '-z', '--name-only', trusted, commit]));
    const changesPackages = paths.some((path) => DEPENDENCY_FILE.test(path));
    if (!settings.setup || (setupNeedsToken && !changesPackages)) return undefined;
    const setup = await runner.withRerun('setup', setupWalls);
    if (hasPassed(setup) || registries.length === 0) return setup;
    if (changesPackages) {
      const note = t('Set-up gets no registry token on a change, so it cannot add a private package.');
      return { ...setup, output: `${setup.output}\n\n${note}` };
    }
    // If trusted code fails too, the missing token is the cause, and its installed packages serve.
    await restore(trusted);
    if (hasPassed(await runner.once('setup', setupWalls))) return setup;
    setupNeedsToken = true;
    await restore(commit);
    return undefined;
  }

  async function check(on: 'base' | 'change'): Promise<CheckResult[]> {
    const checks: CheckResult[] = [];
    for (const name of ['lint', 'test'] as const) {
      if (!settings[name] || !checks.every(hasPassed)) continue;
      const result = await runner.withRerun(name, walls);
      request.onCheck(on, result);
      checks.push(result);
    }
    return checks;
  }

  async function withoutFix(changes: readonly StoredChange[]): Promise<Evidence['withoutFix']> {
    const tests = changes.filter(({ path }) => isTestFile(path));
    if (tests.every(({ status }) => status === 'deleted')) {
      // Tests inside a source file, as Rust has them, cannot be parted from the fix.
      return changes.some(addsTests) ? 'not-run' : 'no-new-tests';
    }
    if (tests.length === changes.length) return 'tests-pass';
    const tree = await treeWith(clone, base, tests);
    const setup = await load(await commitTree(clone, { tree, base, author: LOOP_X, message: 'Tests alone' }));
    if (setup && !hasPassed(setup)) return 'not-run';
    const result = await runner.once('test', walls);
    request.onCheck('without-fix', result);
    return hasPassed(result) ? 'tests-pass' : 'tests-fail';
  }

  async function runOnce(commit: string, commands: readonly string[]): Promise<CheckResult[]> {
    const setup = await load(commit);
    const checks = setup ? [setup] : [];
    for (const command of commands) {
      if (checks.every(hasPassed)) checks.push(await runner.once('test', walls, command));
    }
    return checks;
  }

  /** The second try starts from the snapshot too, or the first could rewrite the check for it. */
  async function runTwice(commit: string, commands: readonly string[]): Promise<CheckResult[]> {
    const first = await runOnce(commit, commands);
    const failed = first.find(({ name, status }) => name === 'test' && status === 'failed');
    if (!failed) return first;
    return (await runOnce(commit, commands)).map((again) =>
      again.command === failed.command && again.status === 'passed' ? { ...failed, status: 'flaky' } : again,
    );
  }

  const prepare = () => (prepared ??= setUpBase());
  return {
    prepare,
    check,
    async verify(commit) {
      await prepare();
      const changes = await readChanges(clone, base, commit);
      const setup = await load(commit);
      if (setup) request.onCheck('change', setup);
      const checks = setup ? [setup] : [];
      if (checks.every(hasPassed)) checks.push(...(await check('change')));
      const isGreen = settings.test !== '' && checks.every(hasPassed);
      return { checks, withoutFix: isGreen ? await withoutFix(changes) : 'not-run' };
    },
    async run(commit, commands) {
      await prepare();
      const checks = await runTwice(commit, commands);
      for (const result of checks) request.onCheck('change', result);
      return checks;
    },
    async saveCache() {
      if (!hasSnapshot) return;
      await optional(rename(placeAt(snapshot).cache, projectCache));
      await removeFolder(snapshot);
    },
  };
}
