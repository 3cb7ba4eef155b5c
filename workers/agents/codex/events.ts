import { z } from 'zod';
import { t } from '../../../core/i18n/index.ts';
import { parseJson } from '../../../core/json-text.ts';
import type { Cli, Listener, Question } from '../driver.ts';
import { failureOf } from './failure.ts';

const Item = z.object({
  type: z.string(),
  status: z.string().optional(),
  text: z.string().default(''),
  phase: z.string().nullish(),
  message: z.string().default(''),
  command: z.string().default(''),
  aggregated_output: z.string().default(''),
  changes: z.array(z.object({ path: z.string() })).default([]),
  server: z.string().default(''),
  tool: z.string().default(''),
  arguments: z.unknown().optional(),
  query: z.string().default(''),
  action: z.object({ type: z.string(), queries: z.array(z.string()).nullish() }).nullish(),
});
type Item = z.infer<typeof Item>;

const Event = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['item.started', 'item.completed']), item: Item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullable().catch(null),
  }),
]);

const TOOL_ITEMS = ['command_execution', 'file_change', 'mcp_tool_call', 'collab_tool_call'];
const FORBIDDEN_ITEMS: Readonly<Record<Question['access']['mode'], readonly string[]>> = {
  sealed: [...TOOL_ITEMS, 'web_search'],
  research: TOOL_ITEMS,
  full: [],
};

/** Reads the events of `codex exec --json`. Those of a kind it does not know are passed over. */
export function reader(_cli: Cli, { access }: Question, listener: Listener): (event: unknown) => void {
  let lastMessage = '';

  function onStarted(item: Item): void {
    if (item.type === 'command_execution') listener.step('runs', withoutShell(item.command));
    if (item.type === 'mcp_tool_call') {
      listener.step('runs', `mcp__${item.server}__${item.tool} ${JSON.stringify(item.arguments ?? {})}`);
    }
  }

  /** The vendor's search may also open a page, on the vendor's side. Codex shows no result of either. */
  function onSearch({ query, action }: Item): void {
    if (action && action.type !== 'search') return listener.step('reads', query);
    for (const each of action?.queries?.length ? action.queries : [query]) {
      listener.step('searches', each);
      listener.searched({ query: each, results: 'hidden' });
    }
  }

  function onCompleted(item: Item): void {
    if (item.type === 'web_search') onSearch(item);
    if (item.type === 'agent_message') {
      lastMessage = item.text;
      if (item.phase === 'commentary' || parseJson(item.text) === undefined) listener.step('says', item.text);
    }
    if (item.type === 'error') listener.step('output', item.message);
    if (item.type === 'command_execution') {
      listener.step(item.status === 'declined' ? 'denied' : 'output', item.aggregated_output);
    }
    for (const { path } of item.changes)
      listener.step(item.status === 'completed' ? 'edits' : 'denied', path);
  }

  return (line) => {
    const event = Event.safeParse(line).data;
    switch (event?.type) {
      case 'item.started':
      case 'item.completed':
        if (FORBIDDEN_ITEMS[access.mode].includes(event.item.type)) {
          const why = t('It offers tools that were turned off: {{tools}}.', { tools: event.item.type });
          return listener.end({ failure: { kind: 'unsupported', why } });
        }
        return event.type === 'item.started' ? onStarted(event.item) : onCompleted(event.item);
      case 'error':
        // Not final: `turn.failed` follows if the retries run out.
        if (event.message.startsWith('Reconnecting'))
          listener.step('retries', t('The model did not answer. Trying again.'));
        return;
      case 'turn.failed':
        listener.step('output', event.error.message);
        return listener.end({ failure: failureOf(event.error.message, Date.now()) });
      case 'turn.completed':
        if (event.usage) {
          listener.usage({
            inputTokens: event.usage.input_tokens,
            outputTokens: event.usage.output_tokens,
            costUsd: null,
          });
        }
        // Codex does not check the answer against the schema.
        return listener.end({ answer: parseJson(lastMessage) ?? lastMessage });
      default:
        return;
    }
  };
}

/** `/bin/bash -c 'npm test'` reads better as `npm test`. One with quoting inside is left as it is. */
function withoutShell(command: string): string {
  const [, single, double, bare] = /^\S+sh -l?c (?:'([^']*)'|"([^"\\]*)"|(\w\S*))$/.exec(command) ?? [];
  return single ?? double ?? bare ?? command;
}
