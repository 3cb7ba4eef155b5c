import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { EffectKind } from '../../core/effects.ts';
import { jsonLine, jsonLineReader } from '../../core/protocol/json-lines.ts';
import type { Message, Moment, Watcher } from './moment.ts';

const Envelope = z.union([
  z.object({
    id: z.number(),
    name: z.custom<Message>((name) => Boolean(name)),
    input: z.unknown().optional(),
  }),
  z.object({ id: z.number(), reply: z.object({ value: z.unknown().optional() }) }),
]);
const Passing = z.object({
  is: z.literal('message'),
  worker: z.number(),
  pid: z.number().optional(),
  ticket: z.number(),
  from: z.enum(['main', 'worker']),
  message: Envelope,
});
const News = z.discriminatedUnion('is', [
  z.object({ is: z.literal('start'), worker: z.number(), job: z.string() }),
  z.object({ is: z.literal('end'), worker: z.number() }),
  Passing,
]);

const Deed = z.object({ key: z.string(), effect: z.object({ kind: EffectKind }) });
const Subject = z.object({
  key: z.string().optional(),
  pid: z.number().optional(),
  effects: z.array(Deed).optional(),
});

export interface Worker {
  readonly job: string;
  pid?: number | undefined;
  /** The leaders of the process groups that it has told main about, oldest first. */
  readonly groups: Set<number>;
}

interface Line extends Worker {
  readonly calls: Map<string, Pick<Extract<Moment, { message: Message }>, 'message' | 'kind'>>;
  /** Messages keep their order, and none follows one that was dropped. */
  isOpen: Promise<boolean>;
}

export interface Tap {
  /** What the app needs in its environment, as of now. */
  variables(): Record<string, string>;
  workers(): Worker[];
  /** Main's time. */
  now(): number;
  setClock(to: number): void;
  close(): void;
}

export const TAP_SCRIPT = join(import.meta.dirname, 'tap.cjs');

/** The test's end of `tap.cjs`. It serves one app after another, and keeps their clock. */
export async function openTap(folder: string, watch: Watcher): Promise<Tap> {
  const path = join(folder, 'tap.sock');
  const kinds = new Map<string, EffectKind>();
  let app: { socket: Socket; lines: Map<number, Line> } | undefined;
  let ahead = 0;

  function momentOf(line: Line, { from, message: envelope }: z.infer<typeof Passing>): Moment {
    const { job, calls, groups } = line;
    if ('reply' in envelope) {
      const call = calls.get(`${from === 'main' ? 'worker' : 'main'} ${envelope.id}`);
      if (!call) throw new Error(`The job ${job} has an answer to no call.`);
      return { at: 'answer', job, ...call, body: envelope.reply.value };
    }
    const { name: message, input: body } = envelope;
    const { effects = [], key = effects[0]?.key, pid } = Subject.safeParse(body).data ?? {};
    for (const deed of effects) kinds.set(deed.key, deed.effect.kind);
    if (pid && message === 'process.started') groups.add(pid);
    if (pid && message === 'process.ended') groups.delete(pid);
    const call = { message, kind: kinds.get(key ?? '') };
    calls.set(`${from} ${envelope.id}`, call);
    return { at: 'call', job, ...call, body };
  }

  function relay(socket: Socket, line: Line, passing: z.infer<typeof Passing>): void {
    line.pid ??= passing.pid;
    line.isOpen = line.isOpen.then(async (isOpen) => {
      if (!isOpen || socket.destroyed || !(await watch(momentOf(line, passing)))) return false;
      socket.write(jsonLine({ is: 'pass', ticket: passing.ticket }));
      return true;
    });
  }

  const server = createServer((socket) => {
    const lines = new Map<number, Line>();
    const read = jsonLineReader();
    app = { socket, lines };
    // A main that is killed resets the connection.
    socket.on('error', () => undefined).on('close', () => lines.clear());
    socket.on('data', (chunk: Buffer) => {
      for (const news of z.array(News).parse([...read(chunk)])) {
        const line = lines.get(news.worker);
        if (news.is === 'start') {
          const fresh = { groups: new Set<number>(), calls: new Map(), isOpen: Promise.resolve(true) };
          lines.set(news.worker, { job: news.job, ...fresh });
        } else if (news.is === 'end') lines.delete(news.worker);
        else if (line) relay(socket, line, news);
      }
    });
  });
  await once(server.listen(path), 'listening');

  return {
    variables: () => ({ TAP_SOCKET: path, TAP_AHEAD: String(ahead) }),
    workers: () => [...(app?.lines.values() ?? [])],
    now: () => Date.now() + ahead,
    setClock(to) {
      ahead = to - Date.now();
      app?.socket.write(jsonLine({ is: 'clock', ahead }));
    },
    close: () => void server.close(),
  };
}
