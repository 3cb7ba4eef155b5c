// oxlint-disable-next-line typescript/triple-slash-reference -- for each project that imports this file
/// <reference path="./undici-agent.d.ts" />
import { readFile } from 'node:fs/promises';
import { BlockList, isIP } from 'node:net';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
// Not the package's entry, which is twice the code. Most workers need no more than this.
import Agent from 'undici/lib/dispatcher/agent.js';
import { SECOND, type Environment } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { isLoopback } from '../../core/secret-fields.ts';

/** How this Mac reaches the outside. */
export interface Network {
  /** The system's proxy for an address. */
  proxyFor(url: string): Promise<string | undefined>;
  /** The owner's login shell, whose proxy and certificate variables come before the system's settings. */
  readonly environment: Environment;
}

const CONNECT_TIMEOUT = 15 * SECOND;
/** Of one WebSocket message, also once it is unpacked. */
const LARGEST_MESSAGE = 4 * 2 ** 20;

const trustStores = new Map<string, SecureContext>();

export async function chooseProxy(url: URL, network: Network): Promise<string | undefined> {
  const variable = (name: string): string | undefined =>
    network.environment[name] || network.environment[name.toUpperCase()] || undefined;
  if (bypassesProxy(url, variable('no_proxy') ?? '')) return undefined;
  const fromShell =
    variable(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy') ?? variable('all_proxy');
  const chosen = (isLoopback(url) ? undefined : fromShell) ?? (await network.proxyFor(url.origin));
  if (!chosen) return undefined;
  const proxy = chosen.includes('://') ? chosen : `http://${chosen}`;
  if (/^(?:https?|socks5h?|socks):/i.test(proxy) && URL.canParse(proxy)) return proxy;
  return fail('invalid', t('The proxy’s address is not an http, https or socks5 address.'), {
    fix: t('Correct HTTPS_PROXY in your shell’s profile, or the proxy in System Settings.'),
  });
}

function bypassesProxy(url: URL, list: string): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === '*' || entry === host || isInRange(host, entry)) return true;
      const [, name, onlyPort = port] = /^\*?\.?(.+?)(?::(\d+))?$/.exec(entry) ?? [];
      return name !== undefined && onlyPort === port && `.${url.hostname}`.endsWith(`.${name}`);
    });
}

function isInRange(host: string, entry: string): boolean {
  const [, start = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  const version = isIP(host);
  if (!version || isIP(start) !== version || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const range = new BlockList();
  range.addSubnet(start, Number(bits), family);
  return range.check(host, family);
}

/** PEM texts to trust beside the system's. A variable that names no file is ignored, as Node does. */
export async function privateAuthorities(environment: Environment, certificate = ''): Promise<string[]> {
  const files = [environment.NODE_EXTRA_CA_CERTS, environment.SSL_CERT_FILE].filter(
    (file) => file !== undefined,
  );
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  return [certificate, ...texts].flatMap(certificatesIn);
}

/** Also mends a certificate whose line ends were lost when it was pasted. */
function certificatesIn(text: string): string[] {
  return [...text.matchAll(/-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----/g)].map(
    ([, body = '']) => {
      const lines = body.replace(/\s|\\n/g, '').match(/.{1,64}/g) ?? [];
      return ['-----BEGIN CERTIFICATE-----', ...lines, '-----END CERTIFICATE-----'].join('\n');
    },
  );
}

/**
 * Certificates are always verified: there is no switch to turn that off. `pinnedName` is the server's name when
 * requests go to a numeric address in its place.
 */
export async function createDispatcher(
  url: URL,
  proxy: string | undefined,
  authorities: readonly string[],
  pinnedName?: string,
): Promise<Dispatcher> {
  const secure = url.protocol === 'https:' || proxy?.startsWith('https:');
  const secureContext = secure ? trusting(authorities) : undefined;
  // HTTP/1.1 with one request at a time, so that undici never replays a request by itself.
  const tls = { secureContext, rejectUnauthorized: true, allowH2: false, timeout: CONNECT_TIMEOUT };
  const limits = { allowH2: false, webSocket: { maxPayloadSize: LARGEST_MESSAGE } };
  if (!proxy) return new Agent({ connect: tls, ...limits });
  const { ProxyAgent } = await import('undici');
  const uri = proxy.replace(/^socks5h:/i, 'socks5:');
  // Outside a tunnel, a proxy would replace the Host header with the numeric address.
  const pinned = pinnedName && { proxyTunnel: true, requestTls: { ...tls, servername: pinnedName } };
  return new ProxyAgent({ uri, requestTls: tls, proxyTls: tls, ...limits, ...pinned });
}

/** Reading the system's authorities takes about a tenth of a second, too long to repeat for each of 200 feeds. */
function trusting(authorities: readonly string[]): SecureContext {
  const key = authorities.join('\n');
  const store =
    trustStores.get(key) ??
    createSecureContext({
      ca: [...getCACertificates('default'), ...getCACertificates('system'), ...authorities],
    });
  trustStores.set(key, store);
  return store;
}
