import { z } from 'zod';
import type { Pipeline } from '../../../core/capabilities/ci.ts';
import type { Commit } from '../../../core/capabilities/tags.ts';
import { phrase } from '../../../core/i18n/index.ts';
import { isTransient, toProblem } from '../../../core/problem.ts';
import { clip } from '../../../core/text/plain.ts';
import { redact } from '../../../core/text/secrets.ts';
import type { Turn } from '../../runtime/loop.ts';
import { jsonLines, type PromptPart } from '../../runtime/prompt.ts';
import type { Place } from './places.ts';

const MOST_COMMITS = 30;
const MOST_FILES = 300;
const DIFF_LIMIT = 40_000;

/** What may have broken a pipeline: a change's files, or a branch's commits since it was last seen green. */
export interface Suspects {
  readonly files: readonly string[];
  readonly commits: readonly Pick<Commit, 'id' | 'message' | 'url'>[];
  readonly diff: string;
}

/** One workflow in one place. Each failed run of it is a revision. */
export function keyOf({ project, branch, change }: Place, { name = '' }: Pipeline): string {
  return `${project.account}/${project.id}${change ? `!${change.change}` : `:${branch}`}/${name}`;
}

export async function rememberGreen(turn: Turn, place: Place, pipelines: readonly Pipeline[]): Promise<void> {
  for (const pipeline of place.change ? [] : pipelines) {
    if (pipeline.status === 'passed') await turn.remember(`green/${keyOf(place, pipeline)}`, pipeline.commit);
  }
}

export async function findSuspects(turn: Turn, place: Place, pipeline: Pipeline): Promise<Suspects> {
  const own: Suspects = { files: [], commits: [{ id: pipeline.commit, message: '' }], diff: '' };
  try {
    const { changes, tags } = await turn.job.connection(place.project.account);
    if (place.change) {
      const files = (await changes?.diff(place.change))?.files.slice(0, MOST_FILES) ?? [];
      const diff = files.map(({ path, patch = '' }) => `${JSON.stringify(path)}\n${patch}`).join('\n');
      return { ...own, files: files.map(({ path }) => path), diff };
    }
    const green = await turn.recall(`green/${keyOf(place, pipeline)}`, z.string());
    const range = green ? await tags?.between(place.project.id, green, pipeline.commit) : undefined;
    return range ? { ...own, commits: range.commits.slice(-MOST_COMMITS) } : own;
  } catch (error) {
    // The log is worth a diagnosis even when, say, a force-push took the green commit away.
    if (isTransient(toProblem(error))) throw error;
    return own;
  }
}

export function suspectParts({ files, commits, diff }: Suspects): PromptPart[] {
  const suspects = [
    ...files.map((file) => ({ file })),
    ...commits.map(({ id, message }) => ({ commit: id, message: clip(redact(message), 300) })),
  ];
  return [
    { what: phrase('suspects'), text: jsonLines(suspects) },
    ...(diff ? [{ what: phrase('diff'), text: clip(redact(clip(diff, 2 * DIFF_LIMIT)), DIFF_LIMIT) }] : []),
  ];
}
