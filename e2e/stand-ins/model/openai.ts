import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Action, type Search, sendEvents, sendJson, TOKENS, type Wire, writeEvents } from './script.ts';

const Parts = z.preprocess(
  (text) => (typeof text === 'string' ? [{ text }] : (text ?? [])),
  z.array(z.object({ text: z.string().optional(), image_url: z.string().optional() })),
);

const Named = z.object({ type: z.string(), name: z.string().optional() });
const Tools = z
  .array(Named.extend({ tools: z.array(Named).optional() }))
  .default([])
  .transform((tools) => tools.flatMap((tool) => tool.tools ?? [tool]).map(({ name, type }) => name ?? type));

const Request = z.object({
  instructions: z.string().default(''),
  tools: Tools,
  input: z.array(
    z.object({
      type: z.string().default('message'),
      role: z.string().optional(),
      content: Parts.default([]),
      output: Parts.default([]),
      tools: Tools,
    }),
  ),
});

const USAGE = {
  input_tokens: TOKENS.fresh + TOKENS.cached,
  input_tokens_details: { cached_tokens: TOKENS.cached },
  output_tokens: TOKENS.output,
  total_tokens: TOKENS.fresh + TOKENS.cached + TOKENS.output,
};

const textOf = (parts: z.infer<typeof Parts>) => parts.flatMap(({ text }) => text ?? []).join('\n');
const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

function message(text: string, phase: 'commentary' | 'final_answer') {
  return { type: 'message', role: 'assistant', phase, content: [{ type: 'output_text', text }] };
}

function patch({ path, content }: { path: string; content: string }): string {
  const lines = content.replace(/\n$/, '').split('\n');
  return [
    '*** Begin Patch',
    `*** Add File: ${path}`,
    ...lines.map((line) => `+${line}`),
    '*** End Patch',
  ].join('\n');
}

function call(name: string, input: string | object, namespace?: string) {
  const common = { call_id: `call_${randomUUID()}`, name, namespace };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...common, input }
    : { type: 'function_call', ...common, arguments: JSON.stringify(input) };
}

/** The search runs at the vendor, inside the one response, which holds none of its results. */
function searchCall({ query, found }: Search) {
  const status = found === 'unavailable' ? 'failed' : 'completed';
  return { type: 'web_search_call', id: `ws_${randomUUID()}`, status, action: { type: 'search', query } };
}

/** Newer models have one tool, `exec`, which takes JavaScript that calls the others. */
function exec(code: string) {
  return call('exec', `// @exec: {"yield_time_ms": 600000}\n${code}`, 'functions');
}

function output(action: Action, throughExec: boolean) {
  if ('answer' in action) return message(JSON.stringify(action.answer), 'final_answer');
  if ('prose' in action) return message(action.prose, 'final_answer');
  if ('call' in action) return call(action.call, action.input ?? {});
  if ('write' in action) {
    const text = patch(action.write);
    return throughExec
      ? exec(`text(await tools.apply_patch(${JSON.stringify(text)}));`)
      : call('apply_patch', text);
  }
  if ('mcp' in action) {
    const { server, tool, input } = action.mcp;
    if (!throughExec) return call(tool, input, `mcp__${server}`);
    return exec(`text(await tools.mcp__${server}__${tool}(${JSON.stringify(input)}));`);
  }
  const command = { cmd: 'run' in action ? action.run : `cat ${quote(action.read)}`, yield_time_ms: 30_000 };
  if (!throughExec) return call('exec_command', command);
  return exec(`
    let step = await tools.exec_command(${JSON.stringify(command)});
    let output = step.output;
    while (step.session_id) {
      step = await tools.write_stdin({ session_id: step.session_id, chars: '', yield_time_ms: 30000 });
      output += step.output;
    }
    text(step.exit_code ? 'Exit code ' + step.exit_code + '\\n' + output : output);`);
}

/** The OpenAI Responses API, as Codex uses it. */
export const openai: Wire = {
  read(body) {
    const { instructions, tools, input } = Request.parse(body);
    const fromDeveloper = input
      .filter(({ role }) => role === 'developer')
      .map(({ content }) => textOf(content));
    const asked = input.findLast(({ role }) => role === 'user')?.content ?? [];
    const results = input
      .slice(input.findLastIndex(({ role }) => role === 'user'))
      .filter(({ type }) => type.endsWith('_call_output'))
      .map((item) => textOf(item.output).replace(/^Script completed\n.*\nOutput:\n+/, ''));
    return {
      instructions: [instructions, ...fromDeveloper].filter(Boolean).join('\n'),
      prompt: textOf(asked.filter(({ text }) => !/^<\/?image\b[^\n]*>$/.test(text ?? ''))),
      messages: input.filter(({ role }) => role === 'user').map(({ content }) => textOf(content)),
      images: asked.flatMap(({ image_url }) => {
        const [, mediaType, data] = /^data:(.+?);base64,(.*)$/.exec(image_url ?? '') ?? [];
        return mediaType && data ? [{ mediaType, bytes: Buffer.from(data, 'base64') }] : [];
      }),
      tools: [...tools, ...input.flatMap((item) => item.tools)],
      turn: results.length,
      results,
    };
  },

  act({ response }, action, body) {
    const id = `resp_${randomUUID()}`;
    const items = [output(action, openai.read(body).tools.includes('exec'))];
    if (action.says) items.unshift(message(action.says, 'commentary'));
    const searches = 'answer' in action ? (action.searches ?? []).map(searchCall) : [];
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      ...[...searches, ...items].map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id, usage: USAGE } },
    ]);
  },

  async stream({ response }, { stream, thinks }) {
    const id = `resp_${randomUUID()}`;
    const said = (text: string) => ({ ...message(text, 'final_answer'), id: `msg_${id}` });
    const reasoning = {
      type: 'reasoning',
      id: `rs_${id}`,
      summary: [{ type: 'summary_text', text: thinks }],
    };
    writeEvents(response, [
      { type: 'response.created', response: { id } },
      ...(thinks ? [{ type: 'response.output_item.done', item: reasoning }] : []),
      { type: 'response.output_item.added', item: said('') },
    ]);
    let whole = '';
    for await (const delta of stream) {
      whole += delta;
      writeEvents(response, [{ type: 'response.output_text.delta', delta }]);
    }
    sendEvents(response, [
      { type: 'response.output_item.done', item: said(whole) },
      { type: 'response.completed', response: { id, usage: USAGE } },
    ]);
  },

  refuse({ response }, status) {
    const type = status >= 500 ? 'server_error' : 'invalid_request_error';
    sendJson(response, status, { error: { type, message: 'The stand-in was told to fail.' } });
  },

  limit({ response }, resetsAt) {
    const error = {
      type: 'usage_limit_reached',
      message: 'The usage limit has been reached',
      resets_at: resetsAt,
    };
    sendJson(response, 429, { error });
  },
};
