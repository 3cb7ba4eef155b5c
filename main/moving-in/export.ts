import { z } from 'zod';
import { AgentName, AgentNeeds } from '../../core/agents.ts';
import { instant, Settings } from '../../core/basics.ts';
import { Account } from '../../core/connector.ts';
import { ShortText } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { withhold } from '../../core/moving-in/withhold.ts';
import { OAuthClient } from '../../core/oauth.ts';
import { Preferences } from '../../core/preferences.ts';
import { fail } from '../../core/problem.ts';
import { LARGEST_SAVED_TEXT } from '../../core/text/saved-text.ts';
import type { Context } from '../context.ts';
import { readInstructions } from '../loops/instructions.ts';
import { parseJsonFile } from '../loops/parse.ts';
import { storedForm } from '../loops/validate.ts';
import { signInOf } from '../oauth/sign-ins.ts';
import { parseSettings } from '../parse-settings.ts';
import type { Belongings } from './belongings.ts';

const FORMAT = 'loopx-configuration';
const VERSION = 1;
const MOST = 1000;

const Instructions = z.string().trim().max(100_000).default('');
const OwnPreferences = z
  .object(Preferences.omit({ welcomed: true, offeredKeepRunning: true }).shape)
  .partial();
const Agent = AgentNeeds.extend({
  name: AgentName,
  path: ShortText.optional(),
  model: ShortText.optional(),
  envNames: z.array(ShortText).max(MOST).default([]),
});

const Heading = z.object({ format: z.literal(FORMAT), version: z.number() });
const File = z.strictObject({
  ...Heading.shape,
  accounts: z
    .array(Account.extend({ address: ShortText.optional() }))
    .max(MOST)
    .default([]),
  clients: z.array(OAuthClient).max(MOST).default([]),
  loops: z
    .array(z.object({ id: z.string(), instructions: Instructions }).loose())
    .max(MOST)
    .default([]),
  instructions: Instructions,
  agents: z.array(Agent).max(MOST).default([]),
  preferences: OwnPreferences.default({}),
  withheld: z.array(z.string()).default([]),
});

/** Nothing is read from the vault for it. What the vault knows is only used to mask copies of a secret. */
export function exportConfiguration(context: Context): {
  fileName: string;
  text: string;
  withheld: string[];
} {
  const { ledger, loops, vault, platform, clock } = context;
  const known = vault.known();
  const withheld: string[] = [];
  const safe = (name: string, value: unknown): unknown =>
    withhold(value, known, (path) => withheld.push(path ? `${name}: ${path}` : name));
  const file = {
    format: FORMAT,
    version: VERSION,
    accounts: ledger.accounts.all().map(({ id, type, settings }) => ({
      id,
      type,
      settings: safe(id, settings),
      address: signInOf(context, id)?.person.address,
    })),
    clients: ledger.oauthClients.all().map((client) => safe(client.provider, client)),
    loops: loops.all().map((loop) => ({
      ...Settings.parse(
        safe(loop.id, { ...storedForm(loop), instructions: readInstructions(context, loop.id) || undefined }),
      ),
      id: loop.id,
    })),
    instructions: safe('instructions', readInstructions(context)),
    agents: AgentName.options
      .map((name) => Agent.parse(ledger.agents.get(name)))
      .filter(isSetUp)
      .map((agent) => safe(agent.name, agent)),
    preferences: OwnPreferences.parse(platform.preferences()),
    withheld,
  };
  const day = instant(clock.now()).slice(0, 10);
  return { fileName: `${FORMAT}-${day}.json`, text: `${JSON.stringify(file, undefined, 2)}\n`, withheld };
}

/** For an export that the owner takes away. The copy that is kept before an import may be of any size. */
export function requireRestorable(text: string): void {
  if (Buffer.byteLength(text) <= LARGEST_SAVED_TEXT) return;
  fail('invalid', t('The export would be over 2 MB, which is too large to restore.'), {
    fix: t('Shorten the longest instructions or lists of feeds, or copy a backup instead.'),
  });
}

export function isSetUp({
  path,
  model,
  args,
  hosts,
  loginFiles,
  envNames,
}: Belongings['agents'][number]): boolean {
  return [path, model, args, hosts, loginFiles, envNames].some((value) => value?.length);
}

export function readExport(text: string): Belongings {
  const file = parseJsonFile(t('The exported file'), text.replace(/^\ufeff/, ''), (value) => {
    const heading = Heading.safeParse(value).data;
    if (!heading)
      fail('invalid', t('This is not an exported configuration.'), {
        fix: t('Choose a file that Loop X has exported.'),
      });
    if (heading.version > VERSION)
      fail('invalid', t('The file is for a newer Loop X.'), { fix: t('Update Loop X.'), path: 'version' });
    return parseSettings(File, value, '');
  });
  const repeats = {
    kind: 'unsupported',
    message: t('An export holds no record of what the loops have handled.'),
    fix: t(
      'A first run on this Mac takes all that is open as new. Set a loop to ask first before you resume it.',
    ),
  } as const;
  return {
    ...file,
    accounts: file.accounts.map((account) => ({ ...account, name: account.id, notes: [] })),
    loops: file.loops.map(({ instructions, ...entry }) => ({
      name: entry.id,
      entry,
      instructions,
      notes: [],
    })),
    leftOut: [],
    warnings: file.loops.length > 0 ? [repeats] : [],
    originals: new Map(),
  };
}
