import { z } from 'zod';
import { instant, Instant, MINUTE } from '../../../core/basics.ts';
import type { Pipeline } from '../../../core/capabilities/ci.ts';
import { languageName, plural, sentences, t } from '../../../core/i18n/index.ts';
import { Category, type Diagnosis } from '../../../core/loops/ci-doctor.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import { withoutAddresses } from '../../../core/text/addresses.ts';
import { jobPart, readFailedJobs, type FailedJob } from '../../runtime/ci-log/jobs.ts';
import { normalise } from '../../runtime/ci-log/signature.ts';
import { asJson } from '../../runtime/desk.ts';
import type { Desk, Turn } from '../../runtime/loop.ts';
import { findCulprit, findQuote } from './confirm.ts';
import instructions from './instructions.md?raw';
import type { Place } from './places.ts';
import { reportOf } from './report.ts';
import { findSuspects, suspectParts, type Suspects } from './suspects.ts';

const MOST_QUOTES = 5;
const MOST_KNOWN = 100;
const LONGEST_PROSE = 1000;

const Answer = z.object({
  category: Category,
  cause: z.string().describe('What went wrong, in one or two sentences.'),
  culprit: z.string().describe('One of the suspects, or a file that the log names. Empty if unclear.'),
  quotes: z.array(z.string()).describe('Up to five passages that show it, copied exactly from the log.'),
  fix: z.string().describe('What to do about it, in up to three sentences.'),
});
type Answer = z.infer<typeof Answer>;

/** A project's confirmed diagnoses, the most recently met last. */
const Known = z.array(z.object({ signature: z.string(), times: z.number(), since: Instant, answer: Answer }));

interface Patient {
  readonly turn: Turn;
  readonly desk: Desk;
  readonly item: Item;
  readonly place: Place;
  readonly pipeline: Pipeline;
}

export async function diagnose(patient: Patient): Promise<ItemReport> {
  const { turn, desk, item, place, pipeline } = patient;
  const { account, ...project } = place.project;
  const { jobs, names } = await readLogs(patient);
  const at = instant(Date.now());
  // A change's pipeline may run on a merge commit that is on no branch.
  const commit = place.change?.head ?? pipeline.commit;
  const facts = {
    kind: 'ci-doctor' as const,
    at,
    account,
    project,
    pipeline: pipeline.id,
    branch: place.branch,
    commit,
    jobs: names,
  };
  if (!jobs.some(({ excerpt }) => excerpt)) return reportOf(item, { ...facts, ...withoutLogs(jobs) });

  const notes = `known/${account}/${project.id}`;
  const known = (await turn.recall(notes, Known)) ?? [];
  const signature = jobs.map(({ name, reason, excerpt }) => `${name}:${excerpt?.signature ?? reason}`).join();
  // Asking for a pipeline by its address is asking for a second opinion.
  const before = turn.only ? undefined : known.find((one) => one.signature === signature);
  const suspects = await findSuspects(turn, place, pipeline);
  const answer = before?.answer ?? (await ask(desk, jobs, suspects));

  const quoted = answer.quotes.slice(0, MOST_QUOTES);
  const found = quoted.flatMap((quote) => findQuote(jobs, quote, before && normalise) ?? []);
  const evidence = [...new Map(found.map((quote) => [`${quote.job}:${quote.line}`, quote])).values()];
  if (found.length < quoted.length) {
    const what = plural(quoted.length - found.length, '{{count}} quotation', '{{count}} quotations');
    desk.record({ type: 'withheld', what, why: t('The log does not say that.') });
  }
  const { category, cause, fix } = answer;
  const culprit = findCulprit(jobs, suspects, answer.culprit);
  const seen = { times: (before?.times ?? 0) + 1, since: before?.since ?? at };
  const report = reportOf(item, {
    ...facts,
    category,
    cause,
    fix,
    culprit,
    evidence,
    repeat: before && seen,
  });
  // A guess is not worth repeating.
  if (evidence.length === 0) return report;

  const confirmed = { ...answer, culprit: culprit?.name ?? '', quotes: evidence.map(({ text }) => text) };
  const others = known.filter((one) => one.signature !== signature);
  const entry = { signature, ...seen, answer: before?.answer ?? confirmed };
  return { ...report, memory: { [notes]: asJson([...others, entry].slice(-MOST_KNOWN)) } };
}

async function readLogs({
  turn,
  desk,
  place,
  pipeline,
}: Patient): Promise<{ jobs: FailedJob[]; names: string[] }> {
  const { account } = place.project;
  const { read, unread } = await readFailedJobs(turn.job, account, pipeline);
  for (const { name, excerpt } of read) {
    if (!excerpt) continue;
    const values = { name, kept: excerpt.lines.length, total: excerpt.totalLines };
    desk.record({
      type: 'read',
      account,
      what: t('The log of {{name}}: {{kept}} of {{total}} lines kept', values),
    });
  }
  for (const { name } of unread)
    desk.record({ type: 'withheld', what: name, why: t('Only the first few logs of a pipeline are read.') });
  return { jobs: read, names: [...read, ...unread].map(({ name }) => name) };
}

async function ask(desk: Desk, jobs: readonly FailedJob[], suspects: Suspects): Promise<Answer> {
  const answer = await desk.ask({
    purpose: t('Diagnose the failure'),
    access: { mode: 'sealed' },
    instructions: `${instructions}\nWrite the cause and the fix in ${languageName()}.`,
    parts: [...jobs.map(jobPart), ...suspectParts(suspects)],
    answer: Answer,
    timeoutMs: 5 * MINUTE,
  });
  return {
    ...answer,
    cause: withoutAddresses(answer.cause, LONGEST_PROSE),
    fix: withoutAddresses(answer.fix, LONGEST_PROSE),
  };
}

/** A model could only guess, so none is asked. */
function withoutLogs(jobs: readonly FailedJob[]): Pick<Diagnosis, 'category' | 'cause' | 'fix' | 'evidence'> {
  const reasons = jobs.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}.` : []));
  const cause =
    jobs.length > 0
      ? sentences(t('The failed jobs have no log, or it has expired.'), ...reasons)
      : t('The pipeline failed before any job did, which often means that its configuration is invalid.');
  return { category: 'unknown', cause, fix: t('Open the pipeline, or run it again.'), evidence: [] };
}
