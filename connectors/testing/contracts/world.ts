import { expect, test } from 'vitest';
import type { Connection } from '../../../core/connector.ts';
import type { EffectKind } from '../../../core/effects.ts';
import { problemOf } from '../open.ts';

export type Later<Value> = Value | Promise<Value>;

/** The owner is signed in. A teammate may push to the project, and an outsider may only comment. */
export type Person = 'owner' | 'teammate' | 'outsider';

/** A service as one test finds it, and the means to play its other people. */
export interface World {
  /** A connection as the owner, for a job that may perform these effects. */
  open(effects: readonly EffectKind[]): Promise<Connection>;
}

export interface WritableWorld extends World {
  /** The next write is stored, but its answer never arrives. */
  loseAnswer(): Later<void>;
}

export interface FallibleWorld extends World {
  /** From now on the service refuses connections. */
  goOffline(): Promise<void>;
}

export interface ChangeSeed {
  readonly branch: string;
  readonly title: string;
  readonly description: string;
  readonly by: Person;
  readonly reviewer?: Person;
}

/** Has a repository whose default branch is `main`, with a commit on it. */
export interface RepositoryWorld extends World {
  /** The project's id. */
  readonly project: string;
  /** Commits as the teammate and gives the commit's id. A new branch starts from `main`; `null` removes a file. */
  push(branch: string, files: Record<string, string | null>, message: string): Promise<string>;
  /** Into `main`. */
  openChange(seed: ChangeSeed): Later<{ change: string; url?: string }>;
  /** With a merge commit, and without deleting the branch. */
  merge(branch: string): Promise<void>;
}

/** What a service has no such thing as. Only the tests that need it are left out. */
export interface Limits<Feature> {
  readonly lacks?: readonly Feature[];
}

export function testsWith<Feature>({ lacks = [] }: Limits<Feature>) {
  return (...needs: Feature[]) => (needs.some((need) => lacks.includes(need)) ? () => {} : test);
}

/** The teammate pushes a branch and opens a change from it, unless the seed says otherwise. */
export async function propose(world: RepositoryWorld, branch: string, { files, ...seed } = {}) {
  const head = await world.push(branch, files ?? { [`${branch}.txt`]: 'new\n' }, `Work on ${branch}`);
  const { change, url } = await world.openChange({
    branch,
    title: branch,
    description: '',
    by: 'teammate',
    ...seed,
  });
  return { ref: { project: world.project, change }, url, head };
}

/** The effect's write is unconfirmed, and a look-up then finds it. */
export async function expectFoundAfterLostAnswer(world: WritableWorld, writer, effect): Promise<void> {
  expect(await writer.lookUp(effect, 'key1')).toBeUndefined();
  await world.loseAnswer();
  expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({ kind: 'unconfirmed' });
  expect(await writer.lookUp(effect, 'key1')).toBeDefined();
}

export async function expectRefusedWithoutGrant(world: World, effect): Promise<void> {
  const { writer } = await world.open([]);
  expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({ kind: 'refused' });
}

export const AN_INSTANT = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
export const SOME_TEXT = expect.stringMatching(/\S/);
