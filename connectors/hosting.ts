import type { GitRemote } from '../core/capabilities/code.ts';
import { chooseProxy, privateAuthorities, type Network } from './http/network.ts';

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
