import { z } from 'zod';
import type { AgentStep, UsageWindow } from '../../../core/agents.ts';
import { instant, SECOND } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import {
  type Cli,
  type Failure,
  failureOfStatus,
  hasOwnKey,
  type Listener,
  type Question,
} from '../driver.ts';
import { ANSWER_TOOLS, SEARCH_TOOL, WORK_TOOLS } from './launch.ts';
import { resultsOf } from './search.ts';

const Init = z.object({
  model: z.string(),
  tools: z.array(z.string()),
  mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
  apiKeySource: z.string(),
  sandbox_enabled: z.boolean(),
});

const Parts = z.array(z.object({ text: z.string().default('') }));
const Block = z.object({
  type: z.string(),
  text: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.record(z.string(), z.unknown()).catch({}),
  tool_use_id: z.string().default(''),
  content: z
    .union([z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join('\n'))])
    .catch(''),
});
const message = z.object({ content: z.array(Block) });
const Window = z.object({ utilization: z.number(), resetsAt: z.number() }).optional().catch(undefined);

const Result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().nullable().catch(null),
  usage: z
    .object({
      input_tokens: z.number(),
      cache_creation_input_tokens: z.number().catch(0),
      cache_read_input_tokens: z.number().catch(0),
      output_tokens: z.number(),
    })
    .nullable()
    .catch(null),
});

const Event = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('system'), subtype: z.string(), message: z.string().catch('') }),
  z.object({ type: z.literal('assistant'), message, error: z.string().optional() }),
  z.object({ type: z.literal('user'), message, tool_use_result: z.unknown().optional() }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: z.number().optional(),
      unifiedWindows: z.object({ five_hour: Window, seven_day: Window }).optional(),
    }),
  }),
  Result,
]);

const TOOLS_OF_MODE = { sealed: [], tools: [], research: [SEARCH_TOOL], full: WORK_TOOLS };

const STEP_OF_TOOL: Readonly<Record<string, AgentStep['kind']>> = {
  Read: 'reads',
  Glob: 'reads',
  Grep: 'reads',
  Edit: 'edits',
  Write: 'edits',
};

/** What a start asked for, to hold the CLI's own account against. */
interface Asked {
  readonly access:
    Question['access'] | { readonly mode: 'tools'; readonly mcpServers: Readonly<Record<string, string>> };
}

/** Reads Claude Code's `stream-json` events. Those of a kind it does not know are passed over. */
export function reader(cli: Cli, question: Asked, listener: Listener): (event: unknown) => void {
  const commands = new Set<string>();
  const queries = new Map<string, string>();
  let vetted = false;
  let limit: Failure | undefined;
  let apiError: string | undefined;
  let offered: unknown;

  function onToolUse({ id, name, input }: z.infer<typeof Block>): void {
    if (ANSWER_TOOLS.includes(name)) return void (offered = input);
    if (name === SEARCH_TOOL && question.access.mode === 'research' && typeof input.query === 'string') {
      queries.set(id, input.query);
      return listener.step('searches', input.query);
    }
    const kind = STEP_OF_TOOL[name] ?? 'runs';
    if (kind === 'runs') commands.add(id);
    const subject = input.command ?? input.file_path ?? input.pattern;
    const isKnown = WORK_TOOLS.includes(name) && typeof subject === 'string';
    listener.step(kind, isKnown ? subject : `${name} ${JSON.stringify(input)}`);
  }

  function onResult(result: z.infer<typeof Result>): void {
    const { usage } = result;
    if (usage) {
      listener.usage({
        inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        outputTokens: usage.output_tokens,
        costUsd: result.total_cost_usd,
      });
    }
    const words = [result.result, ...result.errors].join('\n');
    if (!vetted) return listener.end({ failure: { kind: 'unsupported', why: words } });
    if (result.subtype === 'error_max_structured_output_retries') return listener.end({ answer: offered });
    // The subtype says "success" after an API error too.
    if (!result.is_error)
      return listener.end({ answer: result.structured_output ?? offered ?? result.result });
    listener.step('output', words);
    listener.end({ failure: limit ?? failureOf(result.api_error_status, apiError, words) });
  }

  return (line) => {
    const event = Event.safeParse(line).data;
    switch (event?.type) {
      case 'system':
        if (event.subtype === 'permission_denied') listener.step('denied', event.message);
        if (event.subtype === 'api_retry')
          listener.step('retries', t('The model did not answer. Trying again.'));
        if (event.subtype === 'init') {
          const failure = vet(cli, question, Init.safeParse(event).data, listener);
          if (failure) listener.end({ failure });
          vetted = !failure;
        }
        return;
      case 'assistant':
        apiError = event.error;
        if (apiError) return;
        if (!vetted) return listener.end({ failure: undescribed() });
        for (const block of event.message.content) {
          if (block.type === 'text') listener.step('says', block.text);
          if (block.type === 'tool_use') onToolUse(block);
        }
        return;
      case 'user':
        for (const block of event.message.content) {
          if (commands.delete(block.tool_use_id)) listener.step('output', block.content);
          const query = queries.get(block.tool_use_id);
          if (query === undefined) continue;
          const results = resultsOf(event.tool_use_result);
          if (results === 'failed') listener.step('output', block.content);
          listener.searched({ query, results });
        }
        return;
      case 'rate_limit_event': {
        const { status, resetsAt, unifiedWindows } = event.rate_limit_info;
        limit =
          status === 'rejected'
            ? { kind: 'usage-limit', resetsAt: resetsAt && resetsAt * SECOND }
            : undefined;
        if (!unifiedWindows) return;
        return listener.windows([
          ...usageWindow('five-hour', unifiedWindows.five_hour),
          ...usageWindow('weekly', unifiedWindows.seven_day),
        ]);
      }
      case 'result':
        return onResult(event);
      default:
        return;
    }
  };
}

function usageWindow(window: UsageWindow['window'], state: z.infer<typeof Window>): UsageWindow[] {
  return state
    ? [{ window, used: Math.min(1, state.utilization), resetsAt: instant(state.resetsAt * SECOND) }]
    : [];
}

function failureOf(status: number | null | undefined, apiError: string | undefined, words: string): Failure {
  if (apiError === 'authentication_failed') return { kind: 'signed-out' };
  if (status) return failureOfStatus(status);
  if (/ECONNRESET|was lost/.test(words)) return { kind: 'unavailable' };
  if (/connect|ENOTFOUND|EAI_AGAIN|certificate|\bSSL\b/i.test(words)) return { kind: 'unreachable' };
  return { kind: apiError === 'server_error' ? 'unavailable' : 'rejected' };
}

const undescribed = (): Failure => ({ kind: 'unsupported', why: t('It does not say which tools it has.') });

/** The CLI lists what it has before it calls the model. Anything that was not asked for ends the call. */
function vet(
  cli: Cli,
  { access }: Asked,
  init: z.infer<typeof Init> | undefined,
  listener: Listener,
): Failure | undefined {
  if (!init) return undescribed();
  listener.model(init.model);
  if (init.apiKeySource !== 'none' && !hasOwnKey(cli)) return { kind: 'unwanted-key' };

  const isFull = access.mode === 'full';
  const servers = 'mcpServers' in access ? Object.keys(access.mcpServers) : [];
  const asked = [...ANSWER_TOOLS, ...TOOLS_OF_MODE[access.mode]];
  const tools = [
    ...init.tools.filter(
      (tool) => !asked.includes(tool) && !servers.some((name) => tool.startsWith(`mcp__${name}__`)),
    ),
    ...init.mcp_servers.map(({ name }) => name).filter((name) => !servers.includes(name)),
  ].join(', ');
  if (tools)
    return { kind: 'unsupported', why: t('It offers tools that were turned off: {{tools}}.', { tools }) };
  if (access.mode === 'research' && !init.tools.includes(SEARCH_TOOL))
    return { kind: 'unsupported', why: t('It has no web search.') };
  if (
    access.mode === 'tools' &&
    init.mcp_servers.filter(({ status }) => status === 'connected').length < servers.length
  )
    return { kind: 'unsupported', why: t('It does not take Loop X’s tools.') };
  if (isFull && !init.sandbox_enabled) return { kind: 'unsupported', why: t('Its sandbox is not in force.') };

  for (const { name } of init.mcp_servers.filter(({ status }) => status === 'failed')) {
    listener.step('output', t('The MCP server {{name}} did not answer, so its tools are missing.', { name }));
  }
  return undefined;
}
