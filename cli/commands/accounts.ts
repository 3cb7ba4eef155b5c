import type { Command } from 'commander';
import type { AccountType, AccountView } from '../../core/api/accounts.ts';
import type { Api } from '../../core/api/index.ts';
import type { Account, AccountTest } from '../../core/connector.ts';
import { fail } from '../../core/problem.ts';
import { applySettings, type Assignment } from '../../core/settings-text.ts';
import { absolutePath, collectAssignment, parseInstant, pick, setOption } from '../arguments.ts';
import { readSecret, textOrInput } from '../input.ts';
import { EXIT, type Session } from '../session.ts';
import { noBrowserOption, signIn } from '../sign-in.ts';
import {
  assignments,
  columns,
  fieldsTable,
  lines,
  paragraphs,
  problemText,
  section,
  table,
  when,
} from '../text/layout.ts';
import { addSignInCommands } from './sign-in.ts';

interface DraftOptions {
  set?: Assignment[];
  secretStdin?: boolean;
}

interface AddOptions extends DraftOptions {
  browser: boolean;
  calendar?: string;
  calendarSet?: Assignment[];
  share?: string;
}

export function addAccountCommands(program: Command, session: Session): void {
  const account = program.command('account').description('connect and test accounts');
  addEditing(account, session);
  addSignInCommands(account, session);
  addReading(account, session);
  addNotify(program, session);
}

function addEditing(account: Command, session: Session): void {
  const { api, report, terminal } = session;
  const draftCommand = (usage: string) =>
    account
      .command(usage)
      .addOption(setOption('a setting; “loopx account types TYPE” lists them'))
      .option('--secret-stdin', 'read the token or secret address from standard input');

  draftCommand('add <type> <id>')
    .description('add an account; Google’s and Microsoft’s sign in through the browser')
    .option('--calendar <id>', 'add the mailbox’s calendar too, in the same sign-in')
    .option('--calendar-set <key=value>', 'a setting of that calendar', collectAssignment)
    .option('--share <id>', 'share this account’s sign-in')
    .addOption(noBrowserOption())
    .action(async (type: string, id: string, options: AddOptions) => {
      const { set = [], secretStdin, calendar, share } = options;
      const secret = secretStdin ? await readSecret(terminal) : undefined;
      const { fields, secretLabel, provider } = await accountType(api, type);
      const settings = applySettings(fields, {}, set, absolutePath);
      if (provider && !secret) {
        const add = [{ id, type, settings }, ...(await calendarBeside(api, type, provider, options))];
        return signIn(session, { add, again: share ? { id: share } : undefined }, options.browser);
      }
      if (provider) {
        fail('invalid', `A ${type} account signs in through the browser, and has no secret of its own.`, {
          fix: `A client’s secret goes to “loopx account client ${provider}”.`,
        });
      }
      if (calendar || share) fail('invalid', `A ${type} account has no sign-in to share.`);
      if (secretLabel && !secret) {
        fail('invalid', `A ${type} account needs its secret: ${secretLabel}.`, {
          fix: 'Add --secret-stdin, then pipe it in or paste it at the prompt.',
        });
      }
      const added = await api('account.add', { id, type, settings, secret });
      report(added, `Added ${id}. Check it with “loopx account test ${id}”.`);
    });

  draftCommand('set <id>')
    .description('change an account’s settings or its secret')
    .action(async (id: string, { set = [], secretStdin }: DraftOptions) => {
      const secret = secretStdin ? await readSecret(terminal) : undefined;
      const accounts = await api('account.list', {});
      const old = pick(accounts, (each) => each.id, { name: id, what: 'account', otherwise: 'not-found' });
      const { fields } = await accountType(api, old.type);
      const settings = applySettings(fields, old.settings, set, absolutePath);
      const changed = await api('account.update', { id, type: old.type, settings, secret });
      report(changed, `Saved ${id}. Check it with “loopx account test ${id}”.`);
    });

  account
    .command('remove <id>')
    .description('remove an account and its secret')
    .option('--force', 'even though loops use it')
    .action(async (id: string, { force }: { force?: boolean }) => {
      await api('account.remove', { id, force });
      report({ id, removed: true }, `Removed ${id}.`);
    });
}

function addReading(account: Command, { api, report }: Session): void {
  account
    .command('types [type]')
    .description('list the types of account, or show how to connect one')
    .action(async (name: string | undefined) => {
      if (name) {
        const type = await accountType(api, name);
        return report(type, typeText(type));
      }
      const types = await api('account.types', {});
      const rows = types.map(({ type, capabilities, summary }) => [type, capabilities.join(', '), summary]);
      report(types, table(['type', 'capabilities', 'about'], rows));
    });

  account
    .command('template <type>')
    .description('print the text that a type’s guide has you paste, such as Slack’s app manifest')
    .action(async (name: string) => {
      const { type, template } = await accountType(api, name);
      if (!template)
        fail('invalid', `A ${type} account has nothing to paste into its service.`, {
          fix: `See “loopx account types ${type}”.`,
        });
      report({ type, text: template.text }, template.text);
    });

  account
    .command('list')
    .description('list the accounts')
    .action(async () => {
      const accounts = await api('account.list', {});
      report(accounts, accountsTable(accounts) || 'There are no accounts yet. See “loopx account types”.');
    });

  account
    .command('test <id>')
    .description('check the sign-in and permissions; a channel gets a message')
    .action(async (id: string) => {
      const test = await api('account.test', { id });
      report(test, testText(id, test), test.ok ? EXIT.done : EXIT.failed);
    });

  account
    .command('peek <id>')
    .description('show what the account reads now, with no model and no change')
    .option('--from <time>', 'the start of the range, in ISO 8601', parseInstant)
    .option('--to <time>', 'its end', parseInstant)
    .action(async (id: string, range: { from?: string; to?: string }) => {
      const peek = await api('account.peek', { id, ...range });
      const found = columns(peek.items.map(({ start, title, url }) => [`${when(start)} ${title}`, url]));
      const text = paragraphs(found, section('Could not read', lines(...peek.errors))) || 'Nothing is there.';
      report(peek, text, peek.errors.length > 0 && peek.items.length === 0 ? EXIT.failed : EXIT.done);
    });

  account
    .command('projects <id> [search]')
    .description('list the projects that an account can reach')
    .action(async (id: string, search: string | undefined) => {
      const projects = await api('account.projects', { id, search });
      report(projects, columns(projects.map(({ path, url }) => [path, url])) || 'No project was found.');
    });
}

function addNotify(program: Command, { api, report, terminal }: Session): void {
  program
    .command('notify <account> <text>')
    .description('send a message to a channel; - reads it from standard input')
    .action(async (account: string, text: string) => {
      const result = await api('notify', { account, text: await textOrInput(text, terminal) });
      const cause = problemText(result.problem);
      switch (result.status) {
        case 'done':
          return report(result, 'Sent.');
        case 'proposed':
        case 'held':
        case 'started':
          return report(result, lines('Not sent yet. Loop X keeps it and tries again.', cause), EXIT.waiting);
        case 'unknown':
          return report(result, lines('It may or may not have arrived.', cause), EXIT.failed);
        default:
          return report(result, lines('Not sent.', cause), EXIT.failed);
      }
    });
}

async function accountType(api: Api, name: string): Promise<AccountType> {
  const types = await api('account.types', {});
  return pick(types, ({ type }) => type, { name, what: 'type of account', otherwise: 'invalid' });
}

async function calendarBeside(
  api: Api,
  mailbox: string,
  provider: AccountType['provider'],
  { calendar: id, calendarSet = [] }: AddOptions,
): Promise<Account[]> {
  if (!id) return calendarSet.length > 0 ? fail('invalid', '--calendar-set needs --calendar.') : [];
  const types = await api('account.types', {});
  const found = types.find((each) => each.provider === provider && each.capabilities.includes('calendar'));
  if (!found || found.type === mailbox) fail('invalid', '--calendar goes with a mailbox.');
  return [{ id, type: found.type, settings: applySettings(found.fields, {}, calendarSet, absolutePath) }];
}

function typeText(about: AccountType): string {
  const { type, name, summary, fields, secretLabel, secondSecretLabel, guide, template, provider } = about;
  return paragraphs(
    `${name}: ${summary}`,
    fieldsTable(fields),
    secretLabel && `Its secret, given with --secret-stdin: ${secretLabel}.`,
    secondSecretLabel && `On the secret’s second line: ${secondSecretLabel}.`,
    provider &&
      `It signs in through the browser, with your own client: see “loopx account client ${provider}”.`,
    lines(...guide.map((step, index) => `${index + 1}. ${step}`)),
    template && `${template.copyLabel}: loopx account template ${type} | pbcopy`,
  );
}

function accountsTable(accounts: readonly AccountView[]): string {
  const rows = accounts.map(({ id, type, usedBy, lastTest, settings }) => {
    const tested = lastTest ? `${lastTest.ok ? 'passed' : 'failed'} ${when(lastTest.at)}` : 'never';
    return [id, type, usedBy.join(', '), tested, assignments(settings).join(' ')];
  });
  return table(['account', 'type', 'used by', 'tested', 'settings'], rows);
}

function testText(id: string, { ok, identity, missing, warnings, problem }: AccountTest): string {
  return lines(
    `${id} ${ok ? 'works' : 'does not work'}${identity ? `: ${identity}` : '.'}`,
    missing.length > 0 && `It lacks these permissions: ${missing.join(', ')}.`,
    problemText(problem),
    ...warnings,
  );
}
