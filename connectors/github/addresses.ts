import { pathBelow, pathOverSsh } from '../hosting.ts';

export interface Addresses {
  /** The front page, below which repositories lie. */
  readonly web: string;
  readonly rest: string;
  /** What `/graphql` is below. */
  readonly graph: string;
}

const PATH = /[\w.-]+\/(?!\.{1,2}(?:[/#]|$))[\w.-]+/.source;

/** From the front page's address, or from the API's, which people paste just as often. */
export function addressesOf(url: string): Addresses {
  const [, hosted] = /^https?:\/\/(?:www\.|api\.)?(github\.com|[\w-]+\.ghe\.com)(?:\/|$)/i.exec(url) ?? [];
  if (hosted) {
    const api = `https://api.${hosted.toLowerCase()}`;
    return { web: `https://${hosted.toLowerCase()}`, rest: api, graph: api };
  }
  const web = url.replace(/\/api\/v\d$/, '');
  return { web, rest: web === url ? `${web}/api/v3` : url, graph: `${web}/api` };
}

/** A repository's id or `owner/name`, from itself, the address of any of its pages, or a clone address. */
export function repositoryNamedBy(web: string, text: string): string | undefined {
  const name = text.trim();
  if (/^\d{1,15}$/.test(name)) return name;
  const page = pathBelow(web, name)?.split('/').slice(0, 2).join('/');
  const path = (pathOverSsh(name) ?? page ?? name).replace(/^\/|(?:\.git)?\/?$/g, '');
  return new RegExp(`^(?!\\.)${PATH}$`).test(path) ? path : undefined;
}

/** From the address of an issue or a pull request, or of one of its tabs, or from `owner/name#7`. */
export function numberNamedBy(
  web: string,
  kind: 'issues' | 'pull',
  text: string,
): { path: string; number: string } | undefined {
  const name = text.trim();
  const [, path, number] =
    new RegExp(`^(${PATH})/${kind}s?/(\\d{1,10})(?:/|$)`).exec(pathBelow(web, name) ?? '') ??
    (kind === 'issues' ? new RegExp(`^(${PATH})#(\\d{1,10})$`).exec(name) : undefined) ??
    [];
  return path && number ? { path, number } : undefined;
}

/** Whether an address lies where this GitHub keeps what people attach. */
export function isUpload(web: string, url: URL): boolean {
  const home = new URL(web);
  if (url.protocol !== home.protocol) return false;
  if (home.host === 'github.com') return /^(?:private-)?user-images\.githubusercontent\.com$/.test(url.host);
  return (
    `.${url.host}`.endsWith(`.${home.host}`) &&
    /^\/(?:(?:storage\/)?user\/\d+\/files|user-attachments\/assets)\/[\w.-]+$/.test(url.pathname)
  );
}
