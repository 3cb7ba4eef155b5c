import type { Settings } from '../../../core/basics.ts';
import type { Capability } from '../../../core/capabilities/names.ts';
import { t } from '../../../core/i18n/index.ts';
import { connectorNamed } from '../../accounts/registry.ts';
import type { Belonging, MovingAccount } from '../belongings.ts';
import type { OldFiles } from './files.ts';
import { idOf, isPlaceholder, type OldConnector, type OldInbox } from './shapes.ts';

const WEBHOOK_TYPES = new Map(
  Object.entries({
    feishu: 'feishu',
    dingtalk: 'dingtalk',
    wecom: 'wecom',
    teams: 'teams',
    discord: 'discord-webhook',
    googlechat: 'google-chat',
    generic: 'webhook',
  }),
);

export interface OldAccount extends MovingAccount {
  /** A loop that takes every account of some kind passes over one that is not. */
  readonly isInUse: boolean;
}

/** What the conversion of the loops draws on, and where it puts what it cannot carry. */
export interface Conversion {
  readonly files: OldFiles;
  readonly accounts: readonly OldAccount[];
  leaveOut(name: string, why: string): void;
}

export const slackId = (bundle: string): string => idOf(`slack-${bundle || 'default'}`);
export const bundleId = (bundle: string): string => idOf(`gitlab-${bundle}`);
export const mailboxId = ({ name }: OldInbox): string => idOf(`mail-${name}`);

export function placeholderNote(): string {
  return t('It still holds a template’s placeholder.');
}

export function offering({ accounts }: Conversion, ...wanted: readonly Capability[]): string[] {
  return accounts
    .filter(
      ({ type, isInUse }) => isInUse && wanted.some((one) => connectorNamed(type).capabilities.includes(one)),
    )
    .map(({ id }) => id);
}

export function hasAccount({ accounts }: Conversion, id: string): boolean {
  return accounts.some((account) => account.id === id);
}

export function convertAccounts(files: OldFiles, leftOut: Belonging[]): OldAccount[] {
  const accounts: OldAccount[] = [];
  for (const account of [
    ...mainAccounts(files),
    ...files.inboxes.map(mailbox),
    ...connectors(files, leftOut),
  ]) {
    const { name, id, settings, address = '', secret } = account;
    const skip = (why: string): void => void leftOut.push({ name, notes: [why] });
    if ([address, ...Object.values(settings)].some((value) => isPlaceholder(String(value))))
      skip(placeholderNote());
    else if (secret && isPlaceholder(secret) && !settings.url) skip(placeholderNote());
    else if (accounts.some((other) => other.id.toLowerCase() === id.toLowerCase()))
      skip(t('There is already an account named “{{id}}”.', { id }));
    else accounts.push({ ...account, secret: secret && !isPlaceholder(secret) ? secret : undefined });
  }
  return accounts;
}

/** Those that the Python edition kept in the home folder, with their secrets. */
function mainAccounts({ gitlab, slack }: OldFiles): OldAccount[] {
  const host = (
    name: string,
    id: string,
    instance: string,
    secret: string,
    isInUse: boolean,
  ): OldAccount => ({
    name: `~/.gitlab: ${name}`,
    id,
    type: 'gitlab',
    // An empty address is refused, where a missing one would mean gitlab.com.
    settings: { url: gitlab.instances[instance]?.url ?? '' },
    secret,
    isInUse,
    notes: [],
  });
  const webhooks = Object.entries({ default: slack.webhook_url, ...slack.bundle_webhooks }).filter(
    ([, url]) => url,
  );
  return [
    ...Object.entries(gitlab.instances).map(([name, { token }]) => host(name, idOf(name), name, token, true)),
    ...Object.entries(gitlab.bundles).map(([name, { instance, token }]) =>
      host(name, bundleId(name), instance || gitlab.default, token, false),
    ),
    ...webhooks.map(([name, secret]) => ({
      name: `~/.slack: ${name}`,
      id: slackId(name),
      type: 'slack-webhook',
      settings: {},
      secret,
      isInUse: true,
      notes: [],
    })),
  ];
}

function mailbox(inbox: OldInbox): OldAccount {
  const { name, provider: type, account: address, enabled: isInUse } = inbox;
  return {
    name: `inboxes.json: ${name}`,
    id: mailboxId(inbox),
    type,
    settings: {},
    address,
    isInUse,
    notes: [],
  };
}

function connectors(files: OldFiles, leftOut: Belonging[]): OldAccount[] {
  return files.connectors.flatMap((connector) => {
    const { id, type, enabled } = connector;
    const name = `connectors.json: ${id}`;
    const [newType, settings] = counterpartOf(connector) ?? [];
    if (!newType) {
      leftOut.push({ name, notes: [t('Loop X has no account type like “{{type}}”.', { type })] });
      return [];
    }
    const notes = enabled ? [] : [t('It was turned off.')];
    return { name, id: idOf(id), type: newType, settings: settings ?? {}, isInUse: enabled, notes };
  });
}

function counterpartOf({ type, settings: old }: OldConnector): [string | undefined, Settings?] | undefined {
  switch (type) {
    case 'gitlab':
      return [type, { url: old.url ?? '' }];
    case 'github':
      return [type, old.api_url ? { url: gitHubSite(old.api_url) } : {}];
    case 'jira':
      return [type, { url: old.site_url, email: old.email }];
    case 'rss':
      return [
        type,
        { urls: (old.feeds ?? '').split(/[\r\n]+/).filter((line) => line.trim() && !isPlaceholder(line)) },
      ];
    case 'telegram':
      return [type, { chatId: old.chat_id }];
    case 'google_calendar':
      return [
        'google-calendar',
        old.calendar_id && old.calendar_id !== 'primary' ? { calendar: old.calendar_id } : {},
      ];
    case 'webhook':
      return [WEBHOOK_TYPES.get(old.format || 'generic')];
    case 'slack':
      return ['slack-webhook'];
    case 'linear':
    case 'notion':
      return [type];
    default:
      return undefined;
  }
}

/** An Enterprise Server's API is a path of its site, and that of GitHub's own sites is a subdomain. */
function gitHubSite(api: string): string {
  const server = /^(.*)\/api\/v3\/?$/.exec(api)?.[1];
  return server ?? api.replace('//api.', '//');
}
