import { z } from 'zod';
import { failureOfWords } from '../../agents/driver.ts';
import { addressesOf } from '../../agents/many-vendors.ts';
import { saveIn } from '../../agents/program.ts';
import type { Launch, Protocol, Start, TurnListener } from '../protocol.ts';
import { PI_EXTENSION } from './pi-extension.ts';
import { awaitedReplies } from './replies.ts';
import { asPlainText, imageBlock } from './content.ts';

const Answer = z.object({
  role: z.literal('assistant'),
  model: z.string(),
  stopReason: z.string(),
  errorMessage: z.string().default(''),
  usage: z.object({
    input: z.number(),
    output: z.number(),
    cacheRead: z.number(),
    cacheWrite: z.number(),
    cost: z.object({ total: z.number() }),
  }),
});
const Response = z.object({
  type: z.literal('response'),
  id: z.string(),
  success: z.boolean(),
  error: z.string().default(''),
});
const Event = z.discriminatedUnion('type', [
  Response,
  z.object({ type: z.literal('message_start'), message: z.object({ role: z.literal('user') }) }),
  z.object({
    type: z.literal('message_update'),
    assistantMessageEvent: z.object({ type: z.literal('text_delta'), delta: z.string() }),
  }),
  z.object({ type: z.literal('message_end'), message: Answer }),
  z.object({ type: z.literal('agent_settled') }),
]);

const NOTHING_OF_THE_OWNERS = [
  'session',
  'extensions',
  'mcp',
  'skills',
  'prompt-templates',
  'themes',
  'context-files',
  'approve',
];

async function launch({ cli, tools, folder, instructions }: Start): Promise<Launch> {
  const save = saveIn(folder);
  const { url, token, list } = tools;
  await save('loopx.json', JSON.stringify({ url, token, tools: list, addresses: addressesOf(cli, false) }));
  const args = [
    ['--mode', 'rpc', ...NOTHING_OF_THE_OWNERS.map((what) => `--no-${what}`)],
    ['--extension', await save('loopx.js', PI_EXTENSION)],
    list.length > 0 ? ['--tools', list.map(({ name }) => `loopx_${name}`).join()] : ['--no-tools'],
    ['--system-prompt', await save('instructions.md', instructions.trim() || 'Answer the user.')],
    // In place of the owner's APPEND_SYSTEM.md.
    ['--append-system-prompt', await save('nothing.md', '\n')],
    cli.model ? ['--model', cli.model] : [],
  ];
  // Its cache of compiled extensions goes with the folder.
  return { args: args.flat(), env: { TMPDIR: folder } };
}

interface Turn {
  readonly listener: TurnListener;
  /** Commands are handled out of order, so each waits for the reply to the last. */
  sent: Promise<unknown>;
  /** One for each message that Pi has yet to put before the model, the first included. */
  readonly unread: ((wasRead: boolean) => void)[];
  last?: z.infer<typeof Answer>;
}

/** Pi's `--mode rpc`. A further message reaches the model with its next request. */
export const pi: Protocol = async (start) => {
  const replies = awaitedReplies<z.infer<typeof Response>>();
  let turn: Turn | undefined;

  const write = start.spawn(await launch(start), (line) => {
    const event = Event.safeParse(line).data;
    if (event?.type === 'response') return replies.deliver(event.id, event);
    if (!event || !turn) return;
    if (event.type === 'message_start') turn.unread.shift()?.(true);
    if (event.type === 'message_update') turn.listener.text(event.assistantMessageEvent.delta);
    if (event.type === 'message_end') onAnswer(turn, event.message);
    // It settles in the same way after an error.
    if (event.type === 'agent_settled') void finish(turn, errorOf(turn.last));
  });
  const ask = (command: object) => replies.expect((id) => write({ id, ...command }));

  function inOrder(current: Turn, command: object): ReturnType<typeof ask> {
    const reply = current.sent.then(() => ask(command));
    current.sent = reply;
    return reply;
  }

  async function finish(current: Turn, error: string | undefined): Promise<void> {
    turn = undefined;
    // A message that came too late for this turn must not slip into the next.
    await inOrder(current, { type: 'clear_queue' });
    for (const resolve of current.unread) resolve(false);
    current.listener.end(error === undefined ? undefined : failureOfWords(error), error);
  }

  await ask({ type: 'get_state' });
  return {
    prompt(text, listener, pictures) {
      const current: Turn = { listener, sent: Promise.resolve(), unread: [() => undefined] };
      turn = current;
      const images = pictures.map(imageBlock);
      void inOrder(current, { type: 'prompt', message: asPlainText(text), images }).then(
        ({ success, error }) => (success ? undefined : finish(current, error)),
      );
    },
    steer: (text) =>
      new Promise((resolve) => {
        if (!turn) return resolve(false);
        turn.unread.push(resolve);
        void inOrder(turn, { type: 'steer', message: asPlainText(text) });
      }),
    interrupt() {
      if (!turn) return;
      void inOrder(turn, { type: 'clear_queue' });
      void inOrder(turn, { type: 'abort' });
    },
  };
};

function onAnswer(turn: Turn, answer: z.infer<typeof Answer>): void {
  const { input, output, cacheRead, cacheWrite, cost } = answer.usage;
  turn.last = answer;
  turn.listener.paragraph();
  turn.listener.model(answer.model);
  // A model with no price in Pi's list costs zero there.
  if (input + output > 0)
    turn.listener.usage({
      inputTokens: input + cacheRead + cacheWrite,
      outputTokens: output,
      costUsd: cost.total || null,
    });
}

function errorOf(last: Turn['last']): string | undefined {
  if (!last) return '';
  return ['error', 'aborted'].includes(last.stopReason) ? last.errorMessage : undefined;
}
