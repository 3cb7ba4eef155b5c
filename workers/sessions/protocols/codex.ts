import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { t } from '../../../core/i18n/index.ts';
import { accountConfig, codexHome, configArgs } from '../../agents/codex/config.ts';
import { failureOf } from '../../agents/codex/failure.ts';
import { ALWAYS, DOLLAR_NOTE, sealed, withoutMentions } from '../../agents/codex/launch.ts';
import { agentError } from '../../agents/problems.ts';
import { saveIn } from '../../agents/program.ts';
import { lendLogin } from '../lend-login.ts';
import type { Launch, Protocol, Start, TurnListener } from '../protocol.ts';
import { awaitedReplies } from './replies.ts';

const Line = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
type Line = z.infer<typeof Line>;

const notice = <Method extends string, Shape extends z.ZodRawShape>(method: Method, params: Shape) =>
  z.object({ method: z.literal(method), params: z.object(params) });
const Tokens = z.object({ inputTokens: z.number(), outputTokens: z.number() });
const Turn = z.object({
  id: z.string(),
  status: z.string(),
  error: z.object({ message: z.string() }).nullish(),
});
const Notice = z.discriminatedUnion('method', [
  notice('turn/started', { turn: Turn }),
  notice('turn/completed', { turn: Turn }),
  notice('item/started', { item: z.object({ type: z.string() }) }),
  notice('item/completed', { item: z.object({ type: z.literal('agentMessage'), text: z.string() }) }),
  notice('item/agentMessage/delta', { delta: z.string() }),
  notice('thread/tokenUsage/updated', { tokenUsage: z.object({ total: Tokens }) }),
]);
const ToolCall = notice('item/tool/call', { tool: z.string(), arguments: z.unknown() });
const Started = z.object({ thread: z.object({ id: z.string() }), model: z.string() });

const FORBIDDEN_ITEMS = [
  'commandExecution',
  'fileChange',
  'mcpToolCall',
  'collabAgentToolCall',
  'webSearch',
  'imageView',
];

/** `app-server` cannot be told to ignore the owner's config and `AGENTS.md`, so it gets a home with only the login. */
async function launch(start: Start): Promise<Launch> {
  const { cli, folder } = start;
  const account = await accountConfig(cli);
  if (account.cli_auth_credentials_store && account.cli_auth_credentials_store !== 'file') {
    throw agentError(cli, {
      kind: 'unsupported',
      why: t('A conversation needs its login in a file, not in the keychain.'),
    });
  }
  const home = join(folder, 'codex');
  await mkdir(home);
  await lendLogin(start, join(codexHome(cli), 'auth.json'), join(home, 'auth.json'));
  const toolless = await sealed(
    cli,
    { mode: 'sealed' },
    `${start.instructions}\n\n${DOLLAR_NOTE}`,
    saveIn(folder),
  );
  const config = {
    ...ALWAYS,
    ...account,
    ...toolless,
    ...(cli.model && { model: cli.model }),
    tool_output_token_limit: 100_000,
  };
  return { args: ['app-server', ...configArgs(config)], env: { CODEX_HOME: home, TZ: 'UTC' } };
}

/** Codex's `app-server`. Its tools go through the pipe, because an MCP server would bring three of Codex's own. */
export const codex: Protocol = async (start) => {
  const { cli, tools } = start;
  const replies = awaitedReplies<Line>();
  let turn: { listener: TurnListener; id: PromiseWithResolvers<string>; wasStreamed: boolean } | undefined;
  let counted = { inputTokens: 0, outputTokens: 0 };

  function onNotice({ method, params }: z.infer<typeof Notice>): void {
    if (!turn) return;
    const { listener } = turn;
    switch (method) {
      case 'turn/started':
        return turn.id.resolve(params.turn.id);
      case 'item/started':
        if (!FORBIDDEN_ITEMS.includes(params.item.type)) return;
        return start.abort({
          kind: 'unsupported',
          why: t('It offers tools that were turned off: {{tools}}.', { tools: params.item.type }),
        });
      case 'item/agentMessage/delta':
        turn.wasStreamed = true;
        return listener.text(params.delta);
      case 'item/completed':
        if (!turn.wasStreamed) listener.text(params.item.text);
        turn.wasStreamed = false;
        return listener.paragraph();
      case 'thread/tokenUsage/updated': {
        const [before, total] = [counted, params.tokenUsage.total];
        counted = total;
        return listener.usage({
          inputTokens: total.inputTokens - before.inputTokens,
          outputTokens: total.outputTokens - before.outputTokens,
          costUsd: null,
        });
      }
      case 'turn/completed':
        turn = undefined;
        return listener.end(
          params.turn.status === 'completed'
            ? undefined
            : failureOf(params.turn.error?.message ?? '', Date.now()),
        );
    }
  }

  async function onRequest(line: Line): Promise<void> {
    const call = ToolCall.safeParse(line).data?.params;
    if (!call) return write({ id: line.id, error: { code: -32_601, message: 'Refused.' } });
    const { text, isError } = await tools.call(call.tool, call.arguments);
    write({ id: line.id, result: { success: !isError, contentItems: [{ type: 'inputText', text }] } });
  }

  const write = start.spawn(await launch(start), (value) => {
    const line = Line.safeParse(value).data;
    if (!line) return;
    if (!line.method) return replies.deliver(line.id, line);
    if (line.id !== undefined) return void onRequest(line);
    const known = Notice.safeParse(line).data;
    if (known) onNotice(known);
  });
  const request = (method: string, params: object) => replies.expect((id) => write({ id, method, params }));

  await request('initialize', {
    clientInfo: { name: 'loopx', version: '1' },
    capabilities: { experimentalApi: true },
  });
  write({ method: 'initialized' });
  const dynamicTools = tools.list.map((tool) => ({ type: 'function', ...tool }));
  const opened = await request('thread/start', { ephemeral: true, environments: [], dynamicTools });
  const started = Started.safeParse(opened.result).data;
  if (!started) throw agentError(cli, { kind: 'unsupported', why: opened.error?.message ?? '' });
  const threadId = started.thread.id;

  return {
    prompt(text, listener) {
      turn = { listener, id: Promise.withResolvers(), wasStreamed: false };
      listener.model(started.model);
      const input = [{ type: 'text', text: withoutMentions(text), text_elements: [] }];
      void request('turn/start', { threadId, input }).then(
        ({ error }) => error && listener.end(failureOf(error.message, Date.now())),
      );
    },
    interrupt: () => void turn?.id.promise.then((turnId) => request('turn/interrupt', { threadId, turnId })),
  };
};
