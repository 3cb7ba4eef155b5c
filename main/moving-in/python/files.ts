import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { t } from '../../../core/i18n/index.ts';
import { describeProblem, fail, toProblem } from '../../../core/problem.ts';
import { LARGEST_SAVED_TEXT, savedText } from '../../../core/text/saved-text.ts';
import { parseJsonFile } from '../../loops/parse.ts';
import { parseSettings } from '../../parse-settings.ts';
import type { Belonging } from '../belongings.ts';
import { hasPythonLoops } from './edition.ts';
import * as shapes from './shapes.ts';

const Named = z.object({ name: z.string().optional(), id: z.string().optional() });
/** A shorter one is no secret, and would be found in ordinary words. */
const SHORTEST_SECRET = 12;

export type OldFiles = ReturnType<typeof readOldFiles>;

/** Reads all of the Python edition's settings, and writes nothing. Throws when a file cannot be read. */
// oxlint-disable-next-line typescript/explicit-module-boundary-types -- the schemas spell out its type
export function readOldFiles(folder: string, home: string | undefined) {
  const inHome = (name: string): string | undefined => home && textOf(join(home, name), `~/${name}`);
  const gitlab = parse('~/.gitlab/config.json', inHome('.gitlab/config.json'), shapes.GitLabFile);
  const slack = parse('~/.slack/config.json', inHome('.slack/config.json'), shapes.SlackFile);
  const oauth = parse('mail_oauth.json', textOf(join(folder, 'mail_oauth.json')), shapes.OAuthFile);
  const secrets = [
    ...[...Object.values(gitlab.instances), ...Object.values(gitlab.bundles)].map(({ token }) => token),
    ...Object.values(slack.bundle_webhooks),
    slack.webhook_url,
    oauth.google.client_secret,
  ].filter((secret) => secret.length >= SHORTEST_SECRET);

  const originals = new Map<string, string>();
  /** A secret that was also pasted into another file goes no further from there. */
  function read(name: string): string | undefined {
    const text = textOf(join(folder, name), name);
    if (text === undefined) return undefined;
    originals.set(
      name,
      secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text),
    );
    return originals.get(name);
  }
  const json = <Schema extends z.ZodType>(name: string, schema: Schema) => parse(name, read(name), schema);

  const unread: Belonging[] = [];
  function each<Schema extends z.ZodType>(file: string, entries: object, schema: Schema) {
    return Object.entries(entries).flatMap(
      ([key, entry]: [string, unknown]): [string, z.output<Schema>][] => {
        try {
          return [[key, parseSettings(schema, entry, '')]];
        } catch (error) {
          const problem = toProblem(error);
          const { name, id } = Named.safeParse(entry).data ?? {};
          const place = [name ?? id ?? key, problem.path].filter(Boolean).join('.');
          unread.push({ name: `${file}: ${place}`, notes: [describeProblem(problem)] });
          return [];
        }
      },
    );
  }
  const listed = <Schema extends z.ZodType>(
    file: string,
    schema: Schema,
    entries = json(file, shapes.List),
  ) => each(file, entries, schema).map(([, entry]) => entry);

  const projects = json('projects.json', shapes.ProjectsFile);
  const inboxes = json('inboxes.json', shapes.InboxesFile);
  const shared = join(folder, 'instructions');
  const pages = existsSync(shared)
    ? readdirSync(shared).filter((name) => /^(?!global\.md$)[^.].*\.md$/.test(name))
    : [];
  return {
    gitlab,
    slack,
    oauth,
    loops: hasPythonLoops(folder) ? listed('loops.json', shapes.OldLoop) : [],
    instance: projects.gitlab_instance || gitlab.default,
    assignee: projects.assignee_username,
    projects: each('projects.json', projects.projects, shapes.OldProject),
    topics: listed('topics.json', shapes.OldTopic),
    categories: inboxes.default_categories,
    inboxes: listed('inboxes.json', shapes.OldInbox, inboxes.inboxes),
    connectors: listed('connectors.json', shapes.OldConnector),
    cli: json('ai_cli.json', shapes.CliFile).cli,
    instructions: read('instructions.md') ?? '',
    /** By the loop's name. */
    pages: new Map(pages.map((name) => [name.slice(0, -3), read(`instructions/${name}`) ?? ''])),
    originals,
    unread,
  };
}

function textOf(path: string, name = path): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) fail('invalid', t('{{name}} is not a text file.', { name }));
  if (stats.size > LARGEST_SAVED_TEXT) fail('invalid', t('{{name}} is over 2 MB.', { name }));
  return savedText(readFileSync(path), name);
}

function parse<Schema extends z.ZodType>(name: string, text: string | undefined, schema: Schema) {
  if (!text?.trim()) return parseSettings(schema, undefined, '');
  return parseJsonFile(name, text, (value) => parseSettings(schema, withoutNulls(value), ''));
}

function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) return value.map(withoutNulls);
  const given = Object.entries(value).filter(([, entry]) => entry !== null);
  return Object.fromEntries(given.map(([key, entry]) => [key, withoutNulls(entry)]));
}
