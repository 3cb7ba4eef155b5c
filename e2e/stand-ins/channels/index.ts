import { serveOnLoopback, type Reply } from '../loopback.ts';
import { startNotion } from '../notion.ts';
import type { Seen } from './reading.ts';
import { HOOK, KEYWORD, SERVICES, SIGNING_KEY } from './services.ts';

export const CHANNEL_TYPES = [...Object.keys(SERVICES), 'notion'];

/** A stand-in for one chat service's incoming webhook, with signing and a keyword on where it has them. */
export async function startChannel(type: string) {
  if (type === 'notion') return startNotion();
  const service = SERVICES[type];
  const messages: Seen[] = [];
  const next: (Reply | undefined)[] = [];
  const server = await serveOnLoopback((exchange) => {
    if (!exchange.url.href.includes(HOOK)) return service.unknownHook;
    const seen = next.shift() ?? service.read(JSON.parse(exchange.body.toString()), exchange);
    if ('status' in seen) return seen;
    messages.push(seen);
    return service.sent;
  });

  const url = server.origin + service.path;
  const signed = { settings: { keyword: KEYWORD }, secret: `${url}\n${SIGNING_KEY}` };
  const accounts = {
    telegram: { settings: { url: server.origin, chatId: '-1001' }, secret: `1:${HOOK}` },
    feishu: signed,
    dingtalk: signed,
    webhook: { ...signed, settings: {} },
  };
  return {
    ...server,
    messages,
    /** What to give `account.add`. */
    account: accounts[type] ?? { settings: {}, secret: url },
    /** Turns one message away as too fast, after letting `after` through. */
    limitNextMessage: (after = 0) =>
      void next.push(...Array.from({ length: after }, () => undefined), service.tooFast),
  };
}
