import { setTimeout as delay } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import type { RunSummary, TimelineEntry } from '../../core/api/runs.ts';
import { RunStatus } from '../../core/runs.ts';
import { noWaitOption, parseInstant, wholeNumber } from '../arguments.ts';
import { EXIT, type Exit, type Session } from '../session.ts';
import { brief, indent, lines } from '../text/layout.ts';
import { eventText, receiptText, runsTable, runText } from '../text/runs.ts';

const EXIT_FOR: Readonly<Record<RunStatus, Exit>> = {
  done: EXIT.done,
  failed: EXIT.failed,
  stopped: EXIT.failed,
  skipped: EXIT.failed,
  queued: EXIT.waiting,
  waiting: EXIT.waiting,
  running: EXIT.waiting,
  interrupted: EXIT.waiting,
};

interface ListOptions {
  loop?: string;
  status?: RunStatus;
  search?: string;
  since?: string;
  before?: string;
  limit: number;
}

export function addRunCommands(program: Command, session: Session): void {
  const { api, report } = session;

  program
    .command('run <loop>')
    .description('run a loop now and wait for the end')
    .option('--rehearse', 'do all the work and hold every write for review')
    .option('--url <issue>', 'take only the issue at this address')
    .addOption(noWaitOption())
    .action(
      async (loop: string, { wait, ...options }: { wait: boolean; rehearse?: boolean; url?: string }) => {
        await followOrLeave(await api('run.start', { loop, ...options }), wait, session);
      },
    );

  const runs = program.command('runs').description('look into, stop and retry runs');

  runs
    .command('list [loop]')
    .description('list runs, newest first')
    .option('--loop <loop>', 'the same as naming the loop')
    .addOption(new Option('--status <status>', 'only these').choices(RunStatus.options))
    .option('--search <text>', 'only those that mention this')
    .option('--since <time>', 'only from this ISO 8601 time on', parseInstant)
    .option('--before <run>', 'the page after this run')
    .option('--limit <count>', 'how many', wholeNumber(500), 50)
    .action(async (loop: string | undefined, { status, ...options }: ListOptions) => {
      const found = await api('run.list', { loop, ...options, status: status && [status] });
      report(found, runsTable(found) || 'No run was found.');
    });

  runs
    .command('show <id>')
    .description('show a run’s items and what became of each')
    .action(async (id: string) => {
      const run = await api('run.show', { id });
      report(run, runText(run));
    });

  runs
    .command('timeline <id>')
    .description('show each step, with the output of the checks')
    .action(async (id: string) => {
      const entries = await timelineAfter(0, id, session);
      report(entries, lines(...entries.map(entryText)) || 'Nothing was recorded.');
    });

  runs
    .command('receipt <id>')
    .description('show what was read, sent to an agent, withheld and written')
    .action(async (id: string) => {
      const { receipt } = await api('run.show', { id });
      report(receipt, receiptText(receipt));
    });

  runs
    .command('wait <id>')
    .description('follow a run until it ends or has to wait')
    .action(async (id: string) => follow(await api('run.show', { id }), session));

  runs
    .command('stop <id>')
    .description('stop a run now')
    .action(async (id: string) => {
      const run = await api('run.stop', { id });
      report(run, `Run ${run.id}: ${run.status}.`);
    });

  runs
    .command('retry <id>')
    .description('run it again, giving failed items another try')
    .action(async (id: string) => follow(await api('run.retry', { id }), session));
}

export async function followOrLeave(run: RunSummary, wait: boolean, session: Session): Promise<void> {
  if (wait) await follow(run, session);
  else session.report(run, `Run ${run.id}: ${run.status}.`, EXIT_FOR[run.status]);
}

/** Shows a run's steps as they come, then reports how it ended. */
async function follow({ id }: RunSummary, session: Session): Promise<void> {
  session.progress(`Following run ${id}. Ctrl+C leaves it running.`);
  const ending = session.api('run.wait', { id });
  const settled = ending.then(
    () => true,
    () => true,
  );
  let seen = 0;
  for (let isOver = false; !isOver;) {
    isOver = await Promise.race([settled, delay(400, false, { ref: false })]);
    for (const { seq, event } of await timelineAfter(seen, id, session)) {
      seen = seq;
      if (event.type !== 'step') session.progress(indent(brief(eventText(event))));
      else if (event.step.kind !== 'output') session.progress(indent(indent(brief(eventText(event)))));
    }
  }
  const run = await ending;
  session.report(run, runText(run), EXIT_FOR[run.status]);
}

/** Asks until nothing more comes, since one answer may be only a page. */
async function timelineAfter(after: number, id: string, session: Session): Promise<TimelineEntry[]> {
  const page = await session.api('run.timeline', { id, after });
  const last = page.at(-1);
  return last ? [...page, ...(await timelineAfter(last.seq, id, session))] : [];
}

function entryText({ at, event }: TimelineEntry): string {
  const [first, ...rest] = lines(eventText(event), event.type === 'check' && event.check.output).split('\n');
  const time = new Date(at).toLocaleTimeString('en-GB');
  return lines(`${time}  ${first}`, ...rest.map((line) => `          | ${line}`));
}
