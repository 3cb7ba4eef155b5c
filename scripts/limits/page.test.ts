import { readFileSync } from 'node:fs';
import { maxHeaderSize } from 'node:http';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { DEFAULT_MAX_REQUEST_BODY_SIZE } from '@modelcontextprotocol/sdk/server/requestBody.js';
import { STDIO_DEFAULT_MAX_BUFFER_SIZE } from '@modelcontextprotocol/sdk/shared/stdio.js';
import { expect, test } from 'vitest';
import { MINUTE, Reference, SECOND } from '../../core/basics.ts';
import { LongText, ShortText } from '../../core/fields.ts';
import { CALL_ROOM, DEEPEST, WORKER_ROOM } from '../../core/limits.ts';
import { PastedToken } from '../../core/secret-fields.ts';

const read = (path) => readFileSync(join(import.meta.dirname, '../..', path), 'utf8');

/** A limit stays private to the file that enforces it, so its value is read from the source. */
function of(file, ...names) {
  return names.map((name) => {
    const [, value] = new RegExp(`const ${name} = (.+);`).exec(read(`${file}.ts`)) ?? [];
    return value ? runInNewContext(value, { SECOND, MINUTE, MEGABYTE: 2 ** 20 }) : `${file} has no ${name}`;
  });
}

/** Each row of the page, by the start of its first cell, with what enforces its numbers. */
const ROWS = {
  'A call on the socket': of('core/protocol/json-lines', 'LARGEST_CALL'),
  'Any call': [CALL_ROOM.characters, CALL_ROOM.values, DEEPEST],
  'A message to `loopx mcp`': [STDIO_DEFAULT_MAX_BUFFER_SIZE],
  'Standard input': of('core/text/saved-text', 'LARGEST_SAVED_TEXT'),
  '`loops.json`': of('main/loops/parse', 'LARGEST_LOOPS_FILE'),
  'Any JSON file': [of('main/loops/parse', 'MOST_VALUES'), DEEPEST],
  'An instructions file': of('main/loops/instructions', 'LONGEST'),
  'A one-line setting': [ShortText.maxLength, LongText.maxLength],
  'An id or a path': [Reference.maxLength, PastedToken.maxLength],
  'Loops; accounts; goals': [
    of('main/loops/parse', 'MOST_LOOPS'),
    of('main/accounts/registry', 'MOST_ACCOUNTS'),
    of('main/goals/create', 'MOST_GOALS'),
  ],
  'Feeds of an account': [of('core/feeds/list', 'MOST_FEEDS'), of('core/loops/inbox-senders', 'MOST_RULES')],
  "The browser's return": [maxHeaderSize],
  "A service's answer": of('connectors/http/transport', 'MAX_BYTES', 'TIMEOUT'),
  "A service's list": of('connectors/http/json', 'MAX_PAGES', 'MAX_LIST_BYTES'),
  'A web page': of('connectors/http/web', 'MAX_BYTES', 'TIMEOUT'),
  'A page for a topic': of('workers/loops/topics/sources', 'LARGEST_PAGE'),
  HTML: of('connectors/html-text', 'MOST_HTML_LENGTH', 'MOST_DEPTH'),
  'A feed, packed': of('connectors/rss/read-feed', 'MAX_BYTES'),
  "A feed's entries": of('connectors/rss/entries', 'MOST_ENTRIES'),
  'A line or a literal': of('connectors/imap/session', 'MOST_ANSWER_BYTES'),
  "A mail's text": of('connectors/mail/body', 'MOST_TEXT_PARTS', 'MOST_PART_BYTES', 'MOST_TEXT_LENGTH'),
  "A mail's header": of('connectors/mail/headers', 'MOST_HEADER_LENGTH', 'MOST_ADDRESSES'),
  'A calendar file': of('connectors/ics/download', 'LARGEST_FILE'),
  'Its events': [of('connectors/ics/events', 'MOST_EVENTS'), of('connectors/ics/rule', 'MOST_OCCURRENCES')],
  "An issue's images": of('connectors/images', 'MAX_IMAGES', 'MAX_IMAGE_BYTES'),
  'Issues of a `local`': of('connectors/local/issue-files', 'MAX_FILES', 'MAX_FILE_BYTES'),
  'A message on a chat': [
    of('connectors/http/network', 'LARGEST_MESSAGE'),
    runInNewContext(/^ +maxPayload: ([\d *]+),/m.exec(read('node_modules/ws/lib/websocket.js'))[1]),
  ],
  'A chat message': of('main/bots/hear', 'LONGEST_MESSAGE'),
  "An agent CLI's own settings": of('workers/agents/config-file', 'LARGEST_CONFIG_FILE'),
  'One event': of('workers/agents/json-lines', 'LONGEST_LINE'),
  'An answer in a conversation': of('workers/sessions/conversation', 'LONGEST_ANSWER'),
  "An agent's call": [DEFAULT_MAX_REQUEST_BODY_SIZE],
  'The output of a check': of('workers/workspace/checks', 'SHOWN_START', 'SHOWN_END'),
  'What a custom': of('workers/loops/custom/sources/printed-items', 'MOST_ITEMS', 'LARGEST_OUTPUT'),
  'A file read': of('workers/workspace/repository', 'LARGEST_FILE'),
  'The files of a change': of('workers/workspace/collect', 'MOST_FILES', 'LARGEST_FILE', 'MOST_BYTES'),
  'Files to copy': of('workers/workspace/copy-files', 'MOST_FILES', 'MOST_BYTES'),
  "A change's diff": of('workers/workspace/candidate', 'LONGEST_DIFF'),
  'Writes for one item': [of('main/effects/door', 'MOST_PROPOSALS'), of('core/policy', 'LONGEST_TEXT')],
  "A worker's call": [WORKER_ROOM.characters, WORKER_ROOM.values],
  "A run's timeline": of('main/runs/host-calls', 'MOST_EVENTS', 'LONGEST_STEP'),
  "A project's lessons": of('main/ledger/lessons', 'KEPT_PER_SCOPE'),
  "A goal's todos": [of('core/goals/todos', 'MOST_TODOS'), of('core/goals/course', 'MOST_DEAD_ENDS')],
  'A message to the assistant': [
    of('core/api/assistant', 'LONGEST_QUESTION'),
    of('main/assistant/commands', 'MOST_UNDER_WAY'),
  ],
  "The assistant's answer": [
    of('workers/assistant/talk', 'TURN_LIMIT'),
    of('main/assistant/host-calls', 'MOST_TOOL_CALLS'),
    of('main/assistant/propose', 'MOST_CARDS_A_TURN'),
    of('main/assistant/host-calls', 'LONGEST_ANSWER'),
  ],
  "A conversation's messages": of('main/assistant/commands', 'MOST_EXCHANGES', 'MOST_CONVERSATIONS'),
  "An account's test": [of('main/accounts/test', 'TEST_LIMIT'), of('main/effects/perform', 'PERFORM_LIMIT')],
};

/** A size may be counted in thousands or in 1,024s. */
const UNITS = { '': [1], KB: [1e3, 2 ** 10], MB: [1e6, 2 ** 20], seconds: [SECOND], minutes: [MINUTE] };

test('every number on the page of limits is the one in the code', () => {
  const rows = [...read('docs/limits.md').matchAll(/^\| (.+?) +\| ([^|]*\d[^|]*)\|/gm)];
  const stated = rows.map(([, input, limit]) => {
    const name = Object.keys(ROWS).find((start) => input.startsWith(start)) ?? input;
    const numbers = [...limit.matchAll(/(\d[\d,.]*) ?(KB|MB|seconds|minutes|)/g)].map(([, digits, unit]) =>
      expect.toBeOneOf(UNITS[unit].map((size) => size * Number(digits.replaceAll(',', '')))),
    );
    return [name, numbers];
  });
  expect(Object.entries(ROWS).map(([name, limits]) => [name, limits.flat()])).toEqual(stated);
});
