import * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Usage } from '../../../core/agents.ts';
import { t } from '../../../core/i18n/index.ts';
import { toProblem } from '../../../core/problem.ts';
import { type Failure, failureOfStatus, failureOfWords } from '../../agents/driver.ts';
import { agentError } from '../../agents/problems.ts';
import type { Connection, Launch, Start, TurnListener } from '../protocol.ts';
import { TOOL_SERVER, type ToolServer } from '../tool-server.ts';
import { asPlainText, imageBlock } from './content.ts';

const AUTH_REQUIRED = -32_000;

const Message = z.custom<acp.AnyMessage>(
  (value) => z.object({ jsonrpc: z.literal('2.0') }).safeParse(value).success,
);
const Opened = z.object({ sessionId: z.string() });
const Ended = z.object({ stopReason: z.string(), usage: z.unknown().optional() });

export interface Dialect {
  /** The HTTP status behind the turn that just failed, for an agent that passes on only the words. */
  status?(sessionId: string): Promise<number | undefined>;
  /** For an agent that has no other way to be given them. They go before the first message. */
  readonly instructions?: string;
  /** What a turn used. The protocol leaves open what the usage in a reply counts. */
  usage?(reported: unknown, sessionId: string): Promise<Usage | undefined>;
}

/** The Agent Client Protocol. Loop X offers the agent no files and no terminal. */
export async function connectAcp(start: Start, launch: Launch, dialect: Dialect = {}): Promise<Connection> {
  const { cli, tools } = start;
  let turn: TurnListener | undefined;
  let instructions = dialect.instructions;

  const { agent } = acp
    .client({ name: 'loopx' })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => ({
      outcome: decide(params, tools.list),
    }))
    .onNotification(acp.methods.client.session.update, ({ params: { update } }) => {
      if (update.sessionUpdate === 'tool_call') turn?.paragraph();
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        turn?.text(update.content.text);
    })
    .connect(streamTo(start, launch));

  async function open(): Promise<string> {
    const { agentCapabilities } = await agent.request(acp.methods.agent.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    const headers = [{ name: 'Authorization', value: `Bearer ${tools.token}` }];
    const mcpServers =
      tools.list.length > 0 ? [{ type: 'http' as const, name: TOOL_SERVER, url: tools.url, headers }] : [];
    if (mcpServers.length > 0 && !agentCapabilities?.mcpCapabilities?.http)
      throw new Error(t('It does not take Loop X’s tools.'));
    const cwd = launch.confinement?.worktree ?? start.folder;
    return Opened.parse(await agent.request(acp.methods.agent.session.new, { cwd, mcpServers })).sessionId;
  }

  const sessionId = await open().catch((error: unknown) => {
    const failure = failureOf(error);
    throw agentError(
      cli,
      failure.kind === 'rejected' ? { kind: 'unsupported', why: toProblem(error).message } : failure,
    );
  });

  async function take(
    prompt: acp.ContentBlock[],
    listener: TurnListener,
  ): Promise<Parameters<TurnListener['end']>> {
    try {
      const { stopReason, usage } = Ended.parse(
        await agent.request(acp.methods.agent.session.prompt, { sessionId, prompt }),
      );
      const used = await dialect.usage?.(usage, sessionId).catch(() => undefined);
      if (used) listener.usage(used);
      return stopReason === 'end_turn' ? [] : [{ kind: 'rejected' }, stopReason];
    } catch (error) {
      const status = await dialect.status?.(sessionId).catch(() => undefined);
      return [failureOf(error, status), toProblem(error).message];
    }
  }

  return {
    prompt(text, listener, images) {
      turn = listener;
      const texts = [...(instructions ? [instructions] : []), text];
      instructions = undefined;
      const blocks = texts.map((each) => ({ type: 'text' as const, text: asPlainText(each) }));
      void take([...blocks, ...images.map(imageBlock)], listener).then(async (ending) => {
        // The library hands over a reply sooner than the text that came just before it.
        await new Promise(setImmediate);
        turn = undefined;
        return listener.end(...ending);
      });
    },
    interrupt: () =>
      void agent.notify(acp.methods.agent.session.cancel, { sessionId }).catch(() => undefined),
  };
}

function streamTo(start: Start, launch: Launch): acp.Stream {
  let write: (value: unknown) => void;
  const readable = new ReadableStream<acp.AnyMessage>({
    start(controller) {
      write = start.spawn(launch, (line) => {
        const message = Message.safeParse(line).data;
        if (message) controller.enqueue(message);
      });
    },
  });
  return { readable, writable: new WritableStream({ write: (message) => write(message) }) };
}

/** Refuses all but a call to one of Loop X's own tools. The agent words the request, so this is no wall. */
export function decide(
  { toolCall, options }: acp.RequestPermissionRequest,
  own: ToolServer['list'],
): acp.RequestPermissionOutcome {
  const words = (toolCall.title ?? '')
    .toLowerCase()
    .replaceAll(/(?<![a-z])(?:mcp|server)(?![a-z])|[^a-z0-9]/g, '');
  const isOwn =
    (toolCall.kind ?? 'other') === 'other' &&
    own
      .map(({ name }) => name.replaceAll('_', ''))
      .some((name) => [TOOL_SERVER + name, name + TOOL_SERVER].includes(words));
  const option = options.find(({ kind }) => kind === (isOwn ? 'allow_once' : 'reject_once'));
  return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
}

function failureOf(error: unknown, status?: number): Failure {
  const code = status ?? (error instanceof acp.RequestError ? error.code : 0);
  if (code === AUTH_REQUIRED) return { kind: 'signed-out' };
  const failure = failureOfWords(toProblem(error).message);
  // Gemini CLI gives the HTTP status as the code.
  return failure.kind === 'rejected' && code >= 400 ? failureOfStatus(code) : failure;
}
