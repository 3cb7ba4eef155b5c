import type { Dispatcher } from 'undici';
import { chooseProxy, createDispatcher, privateAuthorities, type Network } from './network.ts';

/** The way to a socket, by the same proxy and authorities as any request. The caller destroys it. */
export async function wayTo(socket: URL, network: Network): Promise<{ url: URL; dispatcher: Dispatcher }> {
  const url = new URL(socket.href.replace(/^ws/, 'http'));
  const proxy = await chooseProxy(url, network);
  const authorities = await privateAuthorities(network.environment);
  // Naming the host makes it a tunnel even without TLS, which an upgrade needs.
  return { url, dispatcher: await createDispatcher(url, proxy, authorities, url.hostname) };
}
