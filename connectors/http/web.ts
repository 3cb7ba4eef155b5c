import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { SECOND } from '../../core/basics.ts';
import type { Web, WebPage } from '../../core/capabilities/web.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { ACCEPTED_ENCODINGS, decompress } from './decompress.ts';
import { exchange, type Failure, type Reply } from './exchange.ts';
import { chooseProxy, createDispatcher, privateAuthorities, type Network } from './network.ts';
import { problemOfFailure } from './problems.ts';
import { isPublicAddress } from './public-address.ts';

export interface WebAccess extends Network {
  readonly signal: AbortSignal;
  /** Hosts that the owner entered, as `name` or `name:port`. These alone may be private. */
  readonly ownHosts: readonly string[];
  /** A name's numeric addresses. The system's resolver, unless given. */
  readonly resolve?: (name: string) => Promise<readonly string[]>;
  /** For one `get`, from the first look-up to the last byte. */
  readonly timeout?: number;
}

interface Visit {
  readonly headers: Readonly<Record<string, string>>;
  readonly maxBytes: number;
  /** Ends with the job, or at the time limit. */
  readonly signal: AbortSignal;
}

const TIMEOUT = 20 * SECOND;
const MEGABYTE = 2 ** 20;
const MAX_BYTES = 10 * MEGABYTE;
const MAX_REDIRECTS = 8;
const MAX_ADDRESSES_TRIED = 3;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const NEVER_SENT = /^(?:host|cookie|(?:proxy-)?authorization)$/;

/** Reads the open internet. Each hop is looked up once and checked, and the connection goes to that address. */
export function openWeb(access: WebAccess): Web {
  const { resolve = resolveName, timeout = TIMEOUT } = access;
  let authorities: Promise<string[]> | undefined;

  function failed(failure: Failure, { host }: URL, { maxBytes }: Visit, proxy?: string): never {
    access.signal.throwIfAborted();
    if (failure.cause === 'too-large') {
      const size = Math.ceil(maxBytes / MEGABYTE);
      fail('bad-answer', t('The answer from {{host}} is over {{size}} MB.', { host, size }), { host });
    }
    const cause = failure.cause === 'aborted' ? 'timeout' : failure.cause;
    if (cause === 'timeout' && failure.sent) {
      fail('timeout', t('{{host}} did not finish its answer in time.', { host }), { host });
    }
    throw new ProblemError({ ...problemOfFailure({ ...failure, cause }, host, proxy), host });
  }

  async function checkedAddresses(url: URL, visit: Visit): Promise<string[]> {
    const name = url.hostname.replace(/^\[|\]$/g, '');
    const found = isIP(name) ? [name] : await lookUp(resolve, name, visit.signal);
    if ('cause' in found) return failed(found, url, visit);
    if (found.every(isPublicAddress)) return found.toSorted((a, b) => isIP(a) - isIP(b));
    return fail('refused', t('{{host}} is a private address that you did not enter.', { host: url.host }), {
      fix: t('Loop X follows a link or a redirect there only if you add that address yourself.'),
      host: url.host,
    });
  }

  async function request(url: URL, visit: Visit): Promise<Reply> {
    const targets = isOwn(url, access.ownHosts)
      ? [url]
      : (await checkedAddresses(url, visit)).map((address) => withAddress(url, address));
    const proxy = await chooseProxy(url, access);
    const trusted = await (authorities ??= privateAuthorities(access.environment));
    const headers = { ...visit.headers, host: url.host };
    let failure: Failure = { cause: 'network', sent: false };
    for (const target of targets.slice(0, MAX_ADDRESSES_TRIED)) {
      const pinnedName = target.hostname === url.hostname ? undefined : url.hostname;
      const dispatcher = await createDispatcher(url, proxy, trusted, pinnedName);
      const outcome = await exchange(
        dispatcher,
        { method: 'GET', url: target, headers },
        { ...visit, timeout },
      );
      await dispatcher.destroy();
      if ('status' in outcome) return outcome;
      failure = outcome;
      if (failure.sent || failure.cause !== 'network') break;
    }
    return failed(failure, url, visit, proxy);
  }

  async function follow(start: URL, visit: Visit): Promise<WebPage> {
    let url = start;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      access.signal.throwIfAborted();
      const reply = await request(url, visit);
      const { status, headers } = reply;
      if (REDIRECTS.has(status) && headers.location) {
        // Headers arrive as Latin-1, and servers write UTF-8 into this one.
        url = webAddress(Buffer.from(headers.location, 'latin1').toString(), url);
        continue;
      }
      const bytes = await decompress(reply, visit.maxBytes);
      if (bytes === 'too-large') return failed({ cause: bytes, sent: true }, url, visit);
      if (bytes !== 'damaged') return { url: url.href, status, headers, bytes };
      fail('bad-answer', t('The answer from {{host}} arrived damaged.', { host: url.host }));
    }
    return fail('bad-answer', t('{{host}} redirects too many times.', { host: start.host }));
  }

  return {
    async get(address, { headers = {}, maxBytes = MAX_BYTES } = {}) {
      const given = Object.entries(headers)
        .map(([name, value]) => [name.toLowerCase(), value] as const)
        .filter(([name]) => !NEVER_SENT.test(name));
      const usual = { 'user-agent': 'Mozilla/5.0 (compatible; Loop-X)', accept: '*/*' };
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(), timeout);
      try {
        return await follow(webAddress(address), {
          headers: { ...usual, ...Object.fromEntries(given), 'accept-encoding': ACCEPTED_ENCODINGS },
          maxBytes,
          signal: AbortSignal.any([access.signal, deadline.signal]),
        });
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

/** The URL parser turns every spelling of a numeric address (decimal, octal, hex, short) into the usual one. */
function webAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  return fail('refused', t('Loop X reads only http and https addresses that hold no name or password.'));
}

/** An entered host opens its own port and the web's usual ones, not the machine's other services. */
function isOwn({ hostname, port }: URL, ownHosts: readonly string[]): boolean {
  return ownHosts.some((entered) => {
    const own = URL.parse(`http://${entered}`);
    return own?.hostname === hostname && (own.port === port || port === '');
  });
}

function withAddress(url: URL, address: string): URL {
  const host = isIP(address) === 6 ? `[${address}]` : address;
  return new URL(`${url.protocol}//${host}${url.port && `:${url.port}`}${url.pathname}${url.search}`);
}

async function resolveName(name: string): Promise<string[]> {
  return (await lookup(name, { all: true })).map(({ address }) => address);
}

/** The system's resolver cannot be cancelled, so it is left behind when the signal ends. */
function lookUp(
  resolve: NonNullable<WebAccess['resolve']>,
  name: string,
  signal: AbortSignal,
): Promise<readonly string[] | Failure> {
  return new Promise((settle) => {
    const giveUp = (): void => settle({ cause: 'aborted', sent: false });
    if (signal.aborted) return giveUp();
    signal.addEventListener('abort', giveUp, { once: true });
    void resolve(name)
      .then(settle, (error: Error) => settle({ cause: 'network', sent: false, error }))
      .finally(() => signal.removeEventListener('abort', giveUp));
  });
}
