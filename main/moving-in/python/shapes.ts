import { z } from 'zod';
import { t } from '../../../core/i18n/index.ts';

// The Python edition's files, over all of its versions. Unknown keys pass, and nulls are gone by now.

const Word = z.union([z.string(), z.number(), z.boolean()]).transform((value) => String(value).trim());
const Text = Word.default('');
const Texts = z.union([z.array(Word), Word.transform((word) => [word])]).default([]);
const Switch = z.union([z.boolean(), Word.pipe(z.stringbool())], { error: () => t('Give true or false.') });
const Enabled = Switch.default(true);
const Strings = z.record(z.string(), z.union([Word, Texts.transform((all) => all.join('\n'))])).default({});

/** Entries that are read one by one, so that a wrong one costs only itself. */
export const List = z.array(z.unknown()).max(500).default([]);

export const OldLoop = z.object({
  name: Word,
  entry_point: Text,
  schedule: z.unknown().optional(),
  enabled: Enabled,
  label: Text,
  notify: Texts,
  settings: Strings,
});
export type OldLoop = z.infer<typeof OldLoop>;

export const ProjectsFile = z
  .object({
    gitlab_instance: Text,
    assignee_username: Text,
    projects: z.record(z.string(), z.unknown()).default({}),
  })
  .prefault({});

export const OldProject = z.object({
  project_id: Text,
  local_path: Text,
  target_branch: Text,
  default_branch: Text,
  install_cmd: Text,
  lint_cmd: Text,
  test_cmd: Text,
  instance: Text,
  use_worktree: Enabled,
  spec_gate: Switch.default(false),
  custom_instructions: Text,
  assignee_username: Text,
  code_host: z.object({ account: Text, repo: Text }).prefault({}),
  tracker: z.object({ account: Text, project: Text }).prefault({}),
});
export type OldProject = z.infer<typeof OldProject>;

export const OldTopic = z.object({
  name: Word,
  label: Text,
  brief: Text,
  slack_bundle: Text,
  enabled: Enabled,
});
export type OldTopic = z.infer<typeof OldTopic>;

const Categories = z
  .array(z.object({ key: Word, label: Text, description: Text, draft: Switch.optional() }))
  .optional();

export const InboxesFile = z.object({ default_categories: Categories, inboxes: List }).prefault({});

export const OldInbox = z.object({
  name: Word,
  label: Text,
  provider: Word.pipe(z.string().toLowerCase()).pipe(z.enum(['gmail', 'outlook'])),
  account: Word,
  enabled: Enabled,
  urgent_brief: Text,
  vip_senders: Texts,
  exclude_senders: Texts,
  categories: Categories,
  slack_bundle: Text,
});
export type OldInbox = z.infer<typeof OldInbox>;

export const OldConnector = z.object({ id: Word, type: Word, enabled: Enabled, settings: Strings });
export type OldConnector = z.infer<typeof OldConnector>;

const named = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.record(z.string(), z.object(shape)).default({});

export const GitLabFile = z
  .object({
    default: Text,
    instances: named({ url: Text, token: Text }),
    bundles: named({ instance: Text, token: Text }),
    projects: named({ bundle: Text, instance: Text }),
  })
  .prefault({});

export const SlackFile = z.object({ webhook_url: Text, bundle_webhooks: Strings }).prefault({});

const Client = z.object({ client_id: Text, client_secret: Text }).prefault({});
export const OAuthFile = z.object({ google: Client, microsoft: Client }).prefault({});

export const CliFile = z.object({ cli: Text }).prefault({});

const PLACEHOLDER =
  /(?:^|[/\s-])YOUR[_-][A-Z]|^your[_-]|\{\{\w+\}\}|^<[^<>@]+>$|\/path\/to\/|(?:^|[@./])example\.(?:com|org|net)(?:$|[/:])|REPLACE[_-]?(?:ME|WITH)|CHANGE[_-]?ME|[xX]{8}|\/X{3}\b/;

/** A value that a template came with. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** A name of the Python edition's as an id of ours. */
export function idOf(name: string): string {
  const id = name
    .normalize('NFC')
    .replaceAll(/[^\w-]/gu, (other) =>
      /[\p{L}\p{N}]/u.test(other) ? (other.codePointAt(0) ?? 0).toString(36) : '-',
    );
  return id.replace(/^[_-]+/, '').slice(0, 48);
}
