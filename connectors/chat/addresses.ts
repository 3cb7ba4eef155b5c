import { t } from '../../core/i18n/index.ts';
import { isLoopback } from '../../core/secret-fields.ts';
import type { Transport } from '../http/transport.ts';

/** Where a service may send its client: the account's own address, and the service's other domains. */
export interface Home {
  readonly base: URL;
  readonly domains: readonly string[];
}

/** A remote service may not name this Mac's own ports, nor one on this Mac a remote host. */
export function isOwnAddress(url: URL, { base, domains }: Home): boolean {
  if (url.username || url.password) return false;
  if (isLoopback(base)) return url.hostname === base.hostname && /^(?:http|ws)s?:$/.test(url.protocol);
  const isWithin = (domain: string): boolean => `.${url.hostname}`.endsWith(`.${domain}`);
  return /^(?:https|wss):$/.test(url.protocol) && [base.hostname, ...domains].some(isWithin);
}

/** An address that the service named, for its socket or an upload. Its path can hold a ticket, so none is shown. */
export function ownAddress(address: string, home: Home, transport: Transport): URL {
  const url = URL.parse(address);
  if (url && isOwnAddress(url, home)) return url;
  throw transport.error({
    kind: 'refused',
    message: t('{{host}} sends Loop X on to {{target}}, where it does not follow.', {
      host: home.base.host,
      target: url?.origin ?? '?',
    }),
    fix: t('Check that the account’s address is the service’s own.'),
  });
}
