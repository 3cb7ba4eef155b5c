import type { Pipeline, PipelineJob } from '../../../core/capabilities/ci.ts';
import { toProblem } from '../../../core/problem.ts';
import type { Job } from '../job.ts';
import type { PromptPart } from '../prompt.ts';
import { cutLog, excerptText, type LogExcerpt } from './cut.ts';

/** A matrix can fail in dozens of jobs, nearly always for one reason. */
const MOST_LOGS = 4;

export interface FailedJob extends PipelineJob {
  /** Absent when the log has expired, or the job never wrote one. */
  readonly excerpt?: LogExcerpt;
}

/** The first few jobs that made a pipeline fail, with their logs cut, and the rest unread. */
export async function readFailedJobs(
  job: Job,
  account: string,
  pipeline: Pipeline,
): Promise<{ read: FailedJob[]; unread: PipelineJob[] }> {
  const ci = await job.capability(account, 'ci');
  const failed = (await ci.failedJobs(pipeline)).toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
  const known = [await job.host('secret', { account })];
  const read: FailedJob[] = [];
  for (const one of failed.slice(0, MOST_LOGS)) {
    try {
      const excerpt = await cutLog(ci.log(one), known);
      read.push(excerpt.lines.length > 0 ? { ...one, excerpt } : one);
    } catch (error) {
      if (toProblem(error).kind !== 'not-found') throw error;
      read.push(one);
    }
  }
  return { read, unread: failed.slice(MOST_LOGS) };
}

export function jobPart({ name, reason, excerpt }: FailedJob): PromptPart {
  const heading = JSON.stringify({ job: name, reason });
  return {
    what: 'failed job and its log',
    label: name,
    text: `${heading}\n${excerpt ? excerptText(excerpt) : '[no log]'}`,
  };
}
