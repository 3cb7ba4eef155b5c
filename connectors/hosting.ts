import { DAY } from '../core/basics.ts';
import type { GitRemote } from '../core/capabilities/code.ts';
import type { EffectOf } from '../core/effects.ts';
import { t } from '../core/i18n/index.ts';
import { isLoopback } from '../core/secret-fields.ts';
import { chooseProxy, privateAuthorities, type Network } from './http/network.ts';
import type { Transport } from './http/transport.ts';
import { withMarker } from './marker.ts';

const EXPIRY_NOTICE = 14 * DAY;

/** The path below the account's address, or undefined for an address that lies elsewhere. */
export function pathBelow(base: string, address: string): string | undefined {
  const home = new URL(`${base}/`);
  const url = URL.parse(address.startsWith(`${home.host}/`) ? `${home.protocol}//${address}` : address);
  if (url?.host !== home.host || !url.pathname.startsWith(home.pathname)) return undefined;
  return url.pathname.slice(home.pathname.length);
}

/** The path in an SSH clone address of either form. */
export function pathOverSsh(address: string): string | undefined {
  return /^(?:ssh:\/\/[^/]+\/|[\w.-]+@[\w.-]+:)(.+)$/.exec(address)?.[1];
}

/** `ENG-7` is cited by `[eng-7] Fix`, and not by `ENG-70`. */
export function cites(title: string, reference: string): boolean {
  const literal = reference.replace(/[^\w]/g, '\\$&');
  return new RegExp(`(?<!\\w)${literal}(?!\\w)`, 'i').test(title);
}

/** Git takes the same proxy, and trusts the same authorities, as the account's API requests. */
export async function remoteOverHttp(
  network: Network,
  { url, credentials, certificate }: Omit<GitRemote, 'proxy'>,
): Promise<GitRemote> {
  const authorities = await privateAuthorities(network.environment, certificate);
  return {
    url,
    credentials,
    certificate: authorities.length > 0 ? `${authorities.join('\n')}\n` : undefined,
    proxy: await chooseProxy(new URL(url), network),
  };
}

/** For an account's test. `expiresOn` is empty for a token that does not expire, or does not say. */
export function tokenWarnings(url: string, expiresOn = ''): string[] {
  const warnings: string[] = [];
  if (Date.parse(expiresOn) - Date.now() < EXPIRY_NOTICE) {
    warnings.push(t('The token expires on {{date}}. Create a new one before then.', { date: expiresOn }));
  }
  if (url.startsWith('http:') && !isLoopback(new URL(url))) {
    warnings.push(t('The address starts with http://, so the token travels unencrypted.'));
  }
  return warnings;
}

/** A new change's description. Its closing line is not made inert, so it takes a number and nothing else. */
export function descriptionOf(
  transport: Transport,
  { body, resolves }: EffectOf<'change.open'>,
  key: string,
): string {
  if (resolves === undefined) return withMarker(body, key);
  if (/^\d+$/.test(resolves)) return withMarker(`${body.trimEnd()}\n\nCloses #${resolves}`, key);
  throw transport.error({
    kind: 'refused',
    message: t('“{{issue}}” is not the number of an issue.', { issue: resolves }),
  });
}
