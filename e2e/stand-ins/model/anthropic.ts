import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import {
  type Action,
  bareName,
  plainly,
  type Reply,
  type Search,
  sendEvents,
  sendJson,
  TOKENS,
  type Wire,
  writeEvents,
} from './script.ts';

const Text = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default('') }))
    .transform((parts) => parts.map((part) => part.text).join('\n')),
]);

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  source: z.object({ media_type: z.string(), data: z.string() }).optional(),
  tool_use_id: z.string().optional(),
  content: Text.default(''),
});

const Request = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  system: Text.default(''),
  tools: z.array(z.object({ name: z.string() })).default([]),
  messages: z.array(
    z.object({
      role: z.string(),
      content: z.preprocess(
        (text) => (typeof text === 'string' ? [{ type: 'text', text }] : text),
        z.array(Block),
      ),
    }),
  ),
});

type Call = { type: 'tool_use' | 'server_tool_use'; id: string; name: string; input: object };
type Output =
  | Call
  | { type: 'text'; text: string }
  | { type: 'web_search_tool_result'; tool_use_id: string; content: object };

const ANSWER_TOOLS = ['StructuredOutput', 'DeferredToolPlaceholder', '__pi_deferred_placeholder__'];
/** Marks a call that the script did not ask for, whose result it does not see. */
const ASIDE = 'toolu_aside_';

const ERRORS: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function use(name: string, input: object, prefix = 'toolu_'): Call {
  return { type: 'tool_use', id: prefix + randomUUID().replaceAll('-', ''), name, input };
}

function outputs(action: Action): Output[] {
  if ('run' in action) return [use('Bash', { command: action.run })];
  if ('read' in action) return [use('Read', { file_path: action.read })];
  if ('mcp' in action) return [use(`mcp__${action.mcp.server}__${action.mcp.tool}`, action.mcp.input)];
  if ('call' in action) return [use(`mcp__loopx__${action.call}`, action.input ?? {})];
  if ('answer' in action) return [use('StructuredOutput', action.answer)];
  if ('prose' in action) return [{ type: 'text', text: action.prose }];
  // Claude Code overwrites only a file that it has read.
  const { path, content } = action.write;
  return [use('Read', { file_path: path }, ASIDE), use('Write', { file_path: path, content })];
}

/** Pi and OpenCode, which answer in prose and work through Loop X's tools. */
function plainOutputs(action: Action, body: unknown): Output[] {
  const offered = Request.parse(body).tools.map(({ name }) => name);
  const { says, text, call } = plainly(action, offered, { run: 'bash', read: 'read' });
  const said = [says, text].flatMap((each): Output[] => (each ? [{ type: 'text', text: each }] : []));
  return call ? [...said, use(call.name, call.input)] : said;
}

function streamed(output: Output, index: number) {
  const stop = { type: 'content_block_stop', index };
  if (output.type === 'web_search_tool_result')
    return [{ type: 'content_block_start', index, content_block: output }, stop];
  const [start, delta] =
    output.type === 'text'
      ? [
          { ...output, text: '' },
          { type: 'text_delta', text: output.text },
        ]
      : [
          { ...output, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(output.input) },
        ];
  return [
    { type: 'content_block_start', index, content_block: start },
    { type: 'content_block_delta', index, delta },
    stop,
  ];
}

function setAllowance({ response }: Reply, headers: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(headers))
    response.setHeader(`anthropic-ratelimit-unified-${name}`, value);
}

function reportWindows(reply: Reply): void {
  for (const { window, used, resetsAt } of reply.windows) {
    const span = window === 'weekly' ? '7d' : '5h';
    const reset = Math.floor(Date.parse(resetsAt) / 1000);
    setAllowance(reply, { status: 'allowed', [`${span}-utilization`]: used, [`${span}-reset`]: reset });
  }
}

function searchCalls({ underWay }: Reply, searches: readonly Search[], answer: object): Output[] {
  return searches.map((search) => {
    const call = use('WebSearch', { query: search.query });
    underWay.set(call.id, { search, answer });
    return call;
  });
}

function searchResult({ query, found }: Search): Output[] {
  const call = use('web_search', { query }, 'srvtoolu_');
  const content =
    found === 'unavailable'
      ? { type: 'web_search_tool_result_error', error_code: found }
      : found.map((result) => ({ type: 'web_search_result', ...result, encrypted_content: '' }));
  return [
    { ...call, type: 'server_tool_use' },
    { type: 'web_search_tool_result', tool_use_id: call.id, content },
  ];
}

function envelope(model: string) {
  const usage = {
    input_tokens: TOKENS.fresh,
    cache_read_input_tokens: TOKENS.cached,
    output_tokens: TOKENS.output,
  };
  return { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, usage };
}

const isSaid = ({ text }: z.infer<typeof Block>) => Boolean(text && !text.startsWith('<system-reminder>'));

function send(reply: Reply, content: readonly Output[], body: unknown): void {
  const { model, stream } = Request.parse(body);
  const end = {
    stop_reason: content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
    stop_sequence: null,
  };
  const message = envelope(model);
  reportWindows(reply);
  if (!stream) return sendJson(reply.response, 200, { ...message, content, ...end });
  sendEvents(reply.response, [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(streamed),
    { type: 'message_delta', delta: end, usage: message.usage },
    { type: 'message_stop' },
  ]);
}

/** The Anthropic Messages API, as Claude Code, Pi and OpenCode use it. */
export const anthropic: Wire = {
  read(body) {
    const { system, tools, messages } = Request.parse(body);
    const blocks = messages.filter(({ role }) => role === 'user').flatMap(({ content }) => content);
    const said = blocks.filter(isSaid).map(({ text = '' }) => text);
    // A task has one prompt. What Claude Code adds later is its own nudge to use the schema.
    const isTask = tools.some(({ name }) => name === 'StructuredOutput');
    const results = blocks
      .slice(isTask ? 0 : blocks.findLastIndex(isSaid))
      .filter((block) => block.type === 'tool_result' && !block.tool_use_id?.startsWith(ASIDE))
      .map((block) => block.content);
    return {
      instructions: system,
      prompt: said.at(isTask ? 0 : -1) ?? '',
      messages: said,
      images: blocks.flatMap(({ source }) =>
        source ? [{ mediaType: source.media_type, bytes: Buffer.from(source.data, 'base64') }] : [],
      ),
      tools: tools.map(({ name }) => bareName(name)).filter((name) => !ANSWER_TOOLS.includes(name)),
      turn: results.length,
      results,
    };
  },

  act(reply, action, body) {
    if (reply.agent !== 'claude') return send(reply, plainOutputs(action, body), body);
    const calls = 'answer' in action ? searchCalls(reply, action.searches ?? [], action.answer) : [];
    const content = calls.length > 0 ? calls : outputs(action);
    if (action.says) content.unshift({ type: 'text', text: action.says });
    send(reply, content, body);
  },

  async stream(reply, { stream, thinks }, body) {
    const message = envelope(Request.parse(body).model);
    const write = (...events: Record<string, unknown>[]) => writeEvents(reply.response, events);
    reportWindows(reply);
    write({ type: 'message_start', message: { ...message, content: [], stop_reason: null } });
    if (thinks) {
      write(
        { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
        { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: thinks } },
        { type: 'content_block_delta', index: 0, delta: { type: 'signature_delta', signature: 'signed' } },
        { type: 'content_block_stop', index: 0 },
      );
    }
    const index = thinks ? 1 : 0;
    write({ type: 'content_block_start', index, content_block: { type: 'text', text: '' } });
    for await (const text of stream)
      write({ type: 'content_block_delta', index, delta: { type: 'text_delta', text } });
    sendEvents(reply.response, [
      { type: 'content_block_stop', index },
      {
        type: 'message_delta',
        delta: { stop_reason: 'end_turn', stop_sequence: null },
        usage: message.usage,
      },
      { type: 'message_stop' },
    ]);
  },

  // Claude Code makes each search in a request of its own, and then hands the results to the model.
  carryOn(reply, body) {
    const { tools, messages } = Request.parse(body);
    const blocks = messages.findLast(({ role }) => role === 'user')?.content ?? [];
    if (tools.some(({ name }) => name === 'web_search')) {
      const asked = [...reply.underWay.values()].findLast(({ search }) =>
        blocks.some(({ text }) => text?.endsWith(`query: ${search.query}`)),
      );
      if (asked) send(reply, searchResult(asked.search), body);
      return asked !== undefined;
    }
    const [done] = blocks.flatMap(({ tool_use_id = '' }) => reply.underWay.get(tool_use_id) ?? []);
    if (done) send(reply, outputs({ answer: done.answer }), body);
    return done !== undefined;
  },

  refuse({ response }, status) {
    const error = {
      type: ERRORS[status] ?? 'api_error',
      message: status === 401 ? 'invalid x-api-key' : 'The stand-in was told to fail.',
    };
    // A client that honours it need not keep a test waiting.
    if (status >= 500) response.setHeader('retry-after-ms', '10');
    sendJson(response, status, { type: 'error', error });
  },

  limit(reply, reset) {
    if (reply.agent !== 'claude') {
      // What a key gets at its monthly cap.
      const [day, time] = new Date(reset * 1000).toISOString().slice(0, 16).split('T');
      const message = `You have reached your specified API usage limits. You will regain access on ${day} at ${time} UTC.`;
      return sendJson(reply.response, 400, { type: 'error', error: { type: ERRORS[400], message } });
    }
    reportWindows(reply);
    setAllowance(reply, {
      status: 'rejected',
      reset,
      'representative-claim': 'five_hour',
      '5h-utilization': 1,
      '5h-reset': reset,
    });
    anthropic.refuse(reply, 429);
  },
};
