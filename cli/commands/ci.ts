import type { Command } from 'commander';
import type { Api } from '../../core/api/index.ts';
import type { ItemView } from '../../core/api/runs.ts';
import { diagnosisOf, handOver, type Diagnosis } from '../../core/loops/ci-doctor.ts';
import { fail } from '../../core/problem.ts';
import { oneLine } from '../../core/text/plain.ts';
import { noWaitOption, wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { facts, indent, lines, paragraphs, section, when } from '../text/layout.ts';
import { followOrLeave } from './runs.ts';

const MOST_RESULTS = 200;

interface Diagnosed {
  readonly item: ItemView;
  readonly diagnosis: Diagnosis;
}

interface FixOptions {
  with?: string;
  rehearse?: boolean;
  wait: boolean;
}

export function addCiCommands(program: Command, session: Session): void {
  const { api, report } = session;
  const ci = program.command('ci').description('read diagnoses of failed pipelines, and have them fixed');

  ci.command('list <loop>')
    .description('show a CI doctor’s diagnoses, newest first')
    .option('--limit <count>', 'how many', wholeNumber(MOST_RESULTS), 10)
    .action(async (loop: string, { limit }: { limit: number }) => {
      const all = await diagnoses(api, loop, limit);
      const values = all.map(({ item: { reference, title, url }, diagnosis }) => ({
        reference,
        title,
        url,
        ...diagnosis,
      }));
      report(values, paragraphs(...all.map(diagnosisText)) || 'There is no diagnosis yet.');
    });

  ci.command('fix <loop> [pipeline]')
    .description('hand a diagnosis to the fixer: the newest, or one by its pipeline’s id or its reference')
    .option('--with <loop>', 'which issues loop, when several cover the project')
    .option('--rehearse', 'do the work and write nothing')
    .addOption(noWaitOption())
    .action(async (loop: string, name: string | undefined, options: FixOptions) => {
      const all = await diagnoses(api, loop, MOST_RESULTS);
      const { item, diagnosis } =
        all.find(
          (one) => name === undefined || [one.diagnosis.pipeline, one.item.reference].includes(name),
        ) ??
        fail('not-found', name ? `${loop} has no diagnosis “${name}”.` : `${loop} has no diagnosis yet.`, {
          fix: `See “loopx ci list ${loop}”.`,
        });
      const choice = { loop: options.with, rehearse: options.rehearse };
      const run = await api('run.request', { ...handOver(item, diagnosis), ...choice });
      await followOrLeave(run, options.wait, session);
    });
}

async function diagnoses(api: Api, loop: string, limit: number): Promise<Diagnosed[]> {
  return (await api('loop.results', { id: loop, limit })).flatMap((item) => {
    const diagnosis = diagnosisOf(item);
    return diagnosis ? { item, diagnosis } : [];
  });
}

function diagnosisText({
  item,
  diagnosis: { pipeline, at, jobs, culprit, fix, evidence },
}: Diagnosed): string {
  const body = lines(
    item.summary,
    facts({ When: when(at), Jobs: jobs.join(', '), Culprit: culprit?.name, Fix: fix, Pipeline: item.url }),
    ...evidence.map(({ job, line, text }) => section(oneLine(`${job}, line ${line}`), text)),
  );
  return lines(oneLine(`${pipeline}: ${item.reference} ${item.title}`), indent(body));
}
