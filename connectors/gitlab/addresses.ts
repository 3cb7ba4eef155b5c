import { decodePath } from '../decode-path.ts';
import { pathBelow, pathOverSsh } from '../hosting.ts';

/** A project's id or path, from itself, the address of any of its pages, or a clone address. */
export function projectNamedBy(base: string, text: string): string | undefined {
  const name = text.trim();
  const path = (pathOverSsh(name) ?? pathBelow(base, name) ?? name)
    .replace(/\/-\/.*/, '')
    .replace(/^\/|(?:\.git)?\/?$/g, '');
  return /^[\w+][\w.+-]*(?:\/[\w.+-]+)*$/.test(path) ? path : undefined;
}

/** From an issue's address in any of GitLab's three forms, or from a reference such as `group/app#7`. */
export function issueNamedBy(base: string, text: string): { path: string; issue: string } | undefined {
  const name = text.trim();
  const [, path, issue] =
    /^(?!groups\/)(.+?)(?:\/-)?\/(?:issues|work_items)\/(\d+)(?:\/|$)/.exec(pathBelow(base, name) ?? '') ??
    /^([\w.+-]+(?:\/[\w.+-]+)+)#(\d+)$/.exec(name) ??
    [];
  return path && issue ? { path, issue } : undefined;
}

/** From the address of a merge request, or of one of its tabs. */
export function changeNamedBy(base: string, address: string): { path: string; change: number } | undefined {
  const [, path, change] =
    /^(.+?)(?:\/-)?\/merge_requests\/(\d+)(?:\/|$)/.exec(pathBelow(base, address) ?? '') ?? [];
  return path && change ? { path, change: Number(change) } : undefined;
}

/** The last two segments of an upload's address, ready for the API. */
export function uploadNamedBy(base: string, address: string): string | undefined {
  const path = address.startsWith('/') ? address : pathBelow(base, address);
  const [, secret, file] = /\/uploads\/([0-9a-f]{10,32})\/([^/?#]+)(?:[?#]|$)/.exec(path ?? '') ?? [];
  return secret && file && `${secret}/${encodeURIComponent(decodePath(file).toWellFormed())}`;
}
