import { Option, type Command } from 'commander';
import { z } from 'zod';
import { AgentName } from '../../core/agents.ts';
import type { Api } from '../../core/api/index.ts';
import type { LoopKind, LoopView } from '../../core/api/loops.ts';
import { BOT_KIND } from '../../core/bots/settings.ts';
import { WritesMode } from '../../core/effects.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { parseInput } from '../../core/protocol/rpc.ts';
import { applySettings, type Assignment } from '../../core/settings-text.ts';
import { absolutePath, collect, parseInstant, pick, setOption, wholeNumber } from '../arguments.ts';
import { readSavedFile } from '../saved-file.ts';
import type { Session } from '../session.ts';
import { termsText } from '../text/custom.ts';
import { fieldsTable, lines, paragraphs, table } from '../text/layout.ts';
import { loopDetailText, loopsTable, loopText } from '../text/loops.ts';
import { addSharingCommands, templateNamed } from './custom.ts';
import { addResultsCommand } from './results.ts';

/** The options are named after the keys of a loop's entry, and only those that were given are present. */
type EntryOptions = { set?: Assignment[] } & Record<string, unknown>;
type AddOptions = EntryOptions & { template?: string; instructions?: string };

/** Not strict, so it drops what a view adds to the entry. */
const Entry = z.object(LoopConfig.shape);
const CLEARABLE = new Set(['name', 'tz', 'model', 'fallbackAgent', 'dailyItems', 'dailyTokens']);

export function addLoopCommands(program: Command, session: Session): void {
  const loop = program.command('loop').description('add, change and inspect loops');
  addEditing(loop, session);
  addReading(loop, session);
  addResultsCommand(loop, session);
  addSharingCommands(loop, session);
  addImport(loop, session);
}

export async function findLoop(api: Api, name: string): Promise<LoopView> {
  return pick(await api('loop.list', {}), ({ id }) => id, { name, what: 'loop', otherwise: 'not-found' });
}

function addEditing(loop: Command, { api, report, terminal }: Session): void {
  withEntryOptions(loop.command('add <kind> <id>'))
    .description('add a loop; it is on, and acts unless --writes says otherwise')
    .option('--template <name>', 'start from one of “loopx loop templates”')
    .option('--instructions <file>', 'your instructions for it; - reads standard input')
    .action(async (kind: string, id: string, options: AddOptions) => {
      const { set = [], template: name, instructions: file, ...given } = options;
      const draft = parseInput(Entry.partial({ schedule: true }), { id, kind, ...cleared(given) });
      const found = await findKind(api, kind);
      const template = name === undefined ? undefined : templateNamed(found, name);
      const added = await api('loop.add', {
        ...draft,
        name: draft.name ?? template?.name,
        schedule: draft.schedule ?? template?.schedule,
        settings: applySettings(found.fields, template?.settings ?? {}, set, absolutePath),
        instructions: file === undefined ? template?.instructions : await readSavedFile(file, terminal),
      });
      const next =
        kind === BOT_KIND ? `To become its owner: loopx bot pair ${id}` : `To run it now: loopx run ${id}`;
      report(added, paragraphs(loopText(added), `Added. ${next}`));
    });

  withEntryOptions(loop.command('set <id>'))
    .description('change only what is given; an empty value clears it')
    .action(async (id: string, { set = [], ...given }: EntryOptions) => {
      const old = await findLoop(api, id);
      const settings = applySettings((await findKind(api, old.kind)).fields, old.settings, set, absolutePath);
      const changed = await api('loop.update', parseInput(Entry, { ...old, ...cleared(given), settings }));
      report(changed, paragraphs(loopText(changed), 'Saved.'));
    });

  loop
    .command('remove <id>')
    .description('remove a loop')
    .action(async (id: string) => {
      await api('loop.remove', { id });
      report({ id, removed: true }, `Removed ${id}.`);
    });
}

function addImport(loop: Command, { api, report, terminal }: Session): void {
  withEntryOptions(loop.command('import <file> <id>'))
    .description('add a custom loop from a file; it rehearses, and runs only once you accept it')
    .action(async (file: string, id: string, { set = [], ...given }: EntryOptions) => {
      const text = await readSavedFile(file, terminal);
      const read = await api('custom.read', { text });
      const settings = applySettings(
        (await findKind(api, 'custom')).fields,
        read.settings,
        set,
        absolutePath,
      );
      const added = await api('custom.import', { text, entry: { id, ...cleared(given), settings } });
      const terms = await api('custom.terms', { id });
      report({ ...added, terms }, paragraphs(`Imported ${id}. It cannot run yet.`, termsText(id, terms)));
    });
}

function addReading(loop: Command, { api, report }: Session): void {
  loop
    .command('kinds [kind]')
    .description('list the kinds of loop, or show the settings of one')
    .action(async (name: string | undefined) => {
      if (name) {
        const kind = await findKind(api, name);
        return report(kind, paragraphs(`${kind.name}: ${kind.summary}`, fieldsTable(kind.fields)));
      }
      const kinds = await api('loop.kinds', {});
      const rows = kinds.map(({ kind, needs, summary }) => [kind, needs.join(', '), summary]);
      report(kinds, table(['kind', 'needs', 'about'], rows));
    });

  loop
    .command('list')
    .description('list the loops')
    .action(async () => {
      const loops = await api('loop.list', {});
      report(loops, loopsTable(loops));
    });

  loop
    .command('show <id>')
    .description('show a loop’s settings and what it can and cannot do')
    .action(async (id: string) => {
      const found = await findLoop(api, id);
      report(found, loopDetailText(found));
    });

  loop
    .command('next <id>')
    .description('list the times at which a loop is due')
    .option('--from <time>', 'count from this ISO 8601 time, not from now', parseInstant)
    .option('--count <count>', 'how many', wholeNumber(1000), 3)
    .action(async (id: string, options: { from?: string; count: number }) => {
      const { schedule, tz } = await findLoop(api, id);
      const times = await api('schedule.next', { schedule, tz, ...options });
      const clock = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeStyle: 'long', timeZone: tz });
      report(times, lines(...times.map((time) => clock.format(new Date(time)))));
    });
}

function withEntryOptions(command: Command): Command {
  const cap = (text: string) => text && wholeNumber(Number.MAX_SAFE_INTEGER)(text);
  return command
    .option('--use <account>', 'an account to work on; repeat it for several', collect)
    .option('--notify <account>', 'a channel for its digest; repeat it for several', collect)
    .option('--schedule <cron>', 'five cron fields, such as "0 10 * * 1-5"')
    .option('--tz <zone>', 'such as Europe/Berlin; without one it follows this computer')
    .addOption(new Option('--agent <name>', 'the CLI that does the work').choices(AgentName.options))
    .addOption(new Option('--writes <mode>', 'whether it writes by itself').choices(WritesMode.options))
    .addOption(setOption('a setting; “loopx loop kinds KIND” lists them'))
    .option('--name <name>', 'its title in the app')
    .option('--model <model>', 'instead of the agent’s own')
    .addOption(
      new Option('--fallback-agent <name>', 'takes over at a usage limit').choices([
        ...AgentName.options,
        '',
      ]),
    )
    .option('--daily-items <count>', 'scheduled work waits after this many items a day', cap)
    .option('--daily-tokens <count>', 'scheduled work waits after this many tokens a day', cap);
}

function cleared(given: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(given).map(([key, value]) => [
      key,
      value === '' && CLEARABLE.has(key) ? undefined : value,
    ]),
  );
}

async function findKind(api: Api, name: string): Promise<LoopKind> {
  const kinds = await api('loop.kinds', {});
  return pick(kinds, ({ kind }) => kind, { name, what: 'kind of loop', otherwise: 'invalid' });
}
