import { expect, test } from 'vitest';
import { z } from 'zod';
import { TOOLS } from '../../cli/mcp/tools.ts';
import { CONNECTORS } from '../../connectors/catalog.ts';
import { apiCalls } from '../../core/api/index.ts';
import { GoalSettings } from '../../core/goals/settings.ts';
import { mostEntries } from '../../core/limits.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { LoopFile, PortableSettings } from '../../core/loops/custom/file.ts';
import { issuesActions } from '../../core/loops/follow-up.ts';
import { inboxActions } from '../../core/loops/inbox.ts';
import { meetingActions } from '../../core/loops/meeting-prep.ts';
import { rssActions } from '../../core/loops/rss.ts';
import { PROVIDERS } from '../../core/oauth.ts';
import { LOOP_KINDS } from '../../workers/loops/catalog.ts';
import { unbounded } from './unbounded.ts';

const inputsOf = (table) => Object.entries(table).flatMap(([name, { input }]) => unbounded(input, name));
const fieldsOf = (name, { settings, secret }) => [
  ...unbounded(settings, name),
  ...(secret ? unbounded(secret.schema, `${name}’s secret`) : []),
];

test('every text, list and map that a client can send has a limit', () => {
  // An action's input is parsed next by its own table.
  expect(inputsOf(apiCalls)).toEqual(['loop.act.input has no limit']);
  expect([issuesActions, inboxActions, meetingActions, rssActions, TOOLS].flatMap(inputsOf)).toEqual([]);
});

test('so has every setting of an account, a sign-in, a loop, a loop’s file and a goal', () => {
  expect([
    ...CONNECTORS.flatMap((manifest) => fieldsOf(manifest.type, manifest)),
    ...Object.values(PROVIDERS).flatMap((provider) => fieldsOf(provider.name, provider)),
    ...LOOP_KINDS.flatMap((manifest) => fieldsOf(manifest.kind, manifest)),
    ...Object.entries({ LoopConfig, LoopFile, PortableSettings, GoalSettings }).flatMap(([name, schema]) =>
      unbounded(schema, name),
    ),
  ]).toEqual([]);
});

test('the search finds each way to be without a limit', () => {
  const Short = z.string().max(9);
  const Tree = z.object({
    get child() {
      return Tree.optional();
    },
  });
  const open = {
    text: z.string().trim().optional(),
    list: z.array(Short).default([]),
    entry: z.array(z.url()).max(9),
    map: z.record(Short, Short),
    name: z.record(z.string(), Short).check(mostEntries(9)),
    choice: z.union([Short, z.string()]),
    changed: z.string().transform(String).pipe(Short),
    pattern: z.string().regex(/^a+$/),
    searched: Short.refine(Boolean),
    loose: z.looseObject({}),
    anything: z.unknown(),
    tree: Tree,
  };
  const closed = {
    fixed: z.string().regex(/^[a+]{1,9}$/),
    stopped: z.string().max(9, { abort: true }).refine(Boolean),
    counted: z.record(Short, Short).check(mostEntries(9)),
  };
  const found = unbounded(z.object({ ...open, ...closed }));
  expect(found.map((place) => /\w+/.exec(place)[0])).toEqual(Object.keys(open));
});
