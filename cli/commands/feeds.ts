import type { Command } from 'commander';
import { z } from 'zod';
import type { AccountView } from '../../core/api/accounts.ts';
import { actionsOf } from '../../core/api/actions.ts';
import type { Api } from '../../core/api/index.ts';
import type { ItemView } from '../../core/api/runs.ts';
import { feedDigestOf, rssActions, type ChosenEntry, type Thumb } from '../../core/loops/rss.ts';
import { fail } from '../../core/problem.ts';
import { oneLine } from '../../core/text/plain.ts';
import { pick, wholeNumber } from '../arguments.ts';
import { readSavedFile } from '../saved-file.ts';
import type { Session } from '../session.ts';
import { indent, lines, paragraphs, section, table, when } from '../text/layout.ts';

const MOST_DIGESTS = 200;

export function addFeedCommands(program: Command, session: Session): void {
  const feeds = program.command('feeds').description('import feeds, read their digests and rate entries');
  addListing(feeds, session);
  addReading(feeds, session);
}

function addListing(feeds: Command, { api, report, terminal }: Session): void {
  async function add(id: string, text: string): Promise<void> {
    const old = (await feedAccounts(api)).find((account) => account.id === id);
    const before = old ? addressesOf(old) : [];
    // Read by itself first, so that a mistake is named by its line in what was given.
    const given = await readList(text);
    const settings = { urls: [...before, ...given] };
    const urls = addressesOf(
      await api(old ? 'account.update' : 'account.add', { id, type: 'rss', settings }),
    );
    const added = urls.length - before.length;
    report(
      { id, added, urls },
      `Added ${added}, so ${id} has ${urls.length}. Check them with “loopx account test ${id}”.`,
    );
  }

  feeds
    .command('import <account> <file>')
    .description(
      'add the feeds in an OPML file or a list, making the account if needed; - reads standard input',
    )
    .action(async (id: string, file: string) =>
      add(
        id,
        await readSavedFile(file, terminal, 'Check its path. To give an address, use “loopx feeds add”.'),
      ),
    );

  feeds
    .command('add <account> <addresses...>')
    .description('add feeds, or sites that have one')
    .action((id: string, addresses: string[]) => add(id, addresses.join('\n')));

  feeds
    .command('remove <account> <addresses...>')
    .description('remove feeds from an account')
    .action(async (id: string, addresses: string[]) => {
      const before = addressesOf(await feedAccount(api, id));
      const gone = (await readList(addresses.join('\n'))).map((name) =>
        pick(before, (url) => url, { name, what: 'feed', otherwise: 'not-found' }),
      );
      const urls = before.filter((url) => !gone.includes(url));
      if (urls.length === 0)
        fail('invalid', 'That would leave the account with no feed.', {
          fix: `Use “loopx account remove ${id}”.`,
        });
      await api('account.update', { id, type: 'rss', settings: { urls } });
      report({ id, removed: gone.length, urls }, `Removed ${gone.length}, so ${id} has ${urls.length}.`);
    });

  feeds
    .command('list <account>')
    .description('list an account’s feeds and how each last fared')
    .action(async (id: string) => {
      const account = await feedAccount(api, id);
      const health = new Map(account.parts.map((part) => [part.url, part]));
      const listed = addressesOf(account).map((url) => ({ ...health.get(url), url }));
      const rows = listed.map(({ url, name, at, problem }) => [
        url,
        name,
        when(at) || 'never',
        problem?.message,
      ]);
      report(listed, table(['address', 'title', 'last tried', 'problem'], rows));
    });
}

function addReading(feeds: Command, { api, report }: Session): void {
  feeds
    .command('digest <loop>')
    .description('show a loop’s latest digest, with each entry’s id')
    .option('--count <n>', 'how many digests', wholeNumber(MOST_DIGESTS), 1)
    .action(async (id: string, { count }: { count: number }) => {
      const items = await api('loop.results', { id, limit: count });
      const digests = items.map((item) => ({ run: item.run, summary: item.summary, ...feedDigestOf(item) }));
      report(digests, paragraphs(...items.map(digestText)) || 'There is no digest yet.');
    });

  const rating = (name: string, description: string, thumb?: Thumb) =>
    feeds
      .command(`${name} <loop> <entry>`)
      .description(description)
      .action(async (loop: string, entry: string) => {
        const items = await api('loop.results', { id: loop, limit: MOST_DIGESTS });
        const item =
          items.find((one) => feedDigestOf(one)?.entries.some(({ id }) => id === entry)) ??
          fail('not-found', `No recent digest of ${loop} has the entry “${entry}”.`, {
            fix: `See the ids with “loopx feeds digest ${loop}”.`,
          });
        await actionsOf(api, rssActions, loop, item)('rate', { entry, thumb });
        report({ entry, thumb: thumb ?? null }, 'Saved. Later digests take it into account.');
      });
  rating('up', 'ask for more like this entry', 'up');
  rating('down', 'ask for less like this entry', 'down');
  rating('unrate', 'take back a thumb');
}

async function feedAccounts(api: Api): Promise<AccountView[]> {
  return (await api('account.list', {})).filter(({ type }) => type === 'rss');
}

async function feedAccount(api: Api, name: string): Promise<AccountView> {
  return pick(await feedAccounts(api), ({ id }) => id, {
    name,
    what: 'account of feeds',
    otherwise: 'not-found',
  });
}

function addressesOf({ settings }: AccountView): string[] {
  return z.array(z.string()).parse(settings.urls);
}

/** Loaded late, so that no other command pays for the OPML parser. */
async function readList(text: string): Promise<string[]> {
  return (await import('../../core/feeds/opml.ts')).readFeedList(text);
}

function digestText(item: ItemView): string {
  const { at, entries = [], failures = [] } = feedDigestOf(item) ?? {};
  const failed = failures.map(({ feed, cause }) => oneLine(`${feed}: ${cause}`));
  return paragraphs(
    `${when(at)}  ${item.summary}`,
    ...entries.map(entryText),
    section('Could not read', lines(...failed)),
  );
}

function entryText({ id, title, reason, feed, url, thumb }: ChosenEntry): string {
  return lines(
    `${id}  ${oneLine(title)}${thumb ? ` [${thumb}]` : ''}`,
    indent(lines(oneLine(`${reason} (${feed})`), url)),
  );
}
