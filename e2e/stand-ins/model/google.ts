import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { bareName, plainly, sendJson, TOKENS, type Wire } from './script.ts';

const Part = z.object({
  text: z.string().default(''),
  functionResponse: z
    .object({ response: z.object({ output: z.string(), error: z.string() }).partial() })
    .optional(),
});
const Content = z.object({ role: z.string().optional(), parts: z.array(Part) });
const Request = z.object({
  systemInstruction: Content.optional(),
  contents: z.array(Content),
  tools: z
    .array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })).default([]) }))
    .default([])
    .transform((tools) =>
      tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
    ),
});

const STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  429: 'RESOURCE_EXHAUSTED',
};
const USAGE = {
  promptTokenCount: TOKENS.fresh + TOKENS.cached,
  cachedContentTokenCount: TOKENS.cached,
  candidatesTokenCount: TOKENS.output,
};

const isSaid = ({ text }: z.infer<typeof Part>) => text !== '' && !text.startsWith('<session_context>');

function write(response: ServerResponse, parts: readonly object[], isLast = false): void {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  const candidate = { content: { role: 'model', parts }, ...(isLast && { finishReason: 'STOP' }) };
  const json = JSON.stringify({ candidates: [candidate], ...(isLast && { usageMetadata: USAGE }) });
  // Protobuf's JSON escapes it, and Google's client library relies on that.
  response.write(`data: ${json.replaceAll('\u2028', String.raw`\u2028`)}\n\n`);
  if (isLast) response.end();
}

/** The Gemini API's `streamGenerateContent`, as Gemini CLI uses it. */
export const google: Wire = {
  read(body) {
    const { systemInstruction, contents, tools } = Request.parse(body);
    const parts = contents.filter(({ role }) => role === 'user').flatMap((content) => content.parts);
    const messages = parts.filter(isSaid).map(({ text }) => text);
    const results = parts
      .slice(parts.findLastIndex(isSaid))
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map(({ output, error }) =>
        (output ?? error ?? '').replaceAll(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, ''),
      );
    return {
      instructions: systemInstruction?.parts.map(({ text }) => text).join('\n') ?? '',
      prompt: messages.at(-1) ?? '',
      messages,
      images: [],
      tools: tools.map(bareName),
      turn: results.length,
      results,
    };
  },

  act({ response }, action, body) {
    const { says, text, call } = plainly(action, Request.parse(body).tools, {
      run: 'run_shell_command',
      read: 'read_file',
    });
    const said = [says, text].flatMap((each) => (each ? [{ text: each }] : []));
    write(response, call ? [...said, { functionCall: { name: call.name, args: call.input } }] : said, true);
  },

  async stream({ response }, { stream, thinks }) {
    if (thinks) write(response, [{ text: thinks, thought: true }]);
    for await (const text of stream) write(response, [{ text }]);
    write(response, [{ text: '' }], true);
  },

  refuse({ response }, code) {
    const error = { code, status: STATUSES[code] ?? 'INTERNAL', message: 'The stand-in was told to fail.' };
    sendJson(response, code, { error });
  },

  limit({ response }) {
    const violations = [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }];
    const details = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations }];
    const message = 'You exceeded your current quota.';
    sendJson(response, 429, { error: { code: 429, status: STATUSES[429], message, details } });
  },
};
