import { json, type Reply } from '../loopback.ts';
import type { Repository } from './repository.ts';
import type { AccessToken, Site } from './site.ts';
import type { View } from './views.ts';

/** A signed-in request to the API. */
export interface Call {
  readonly site: Site;
  readonly token: AccessToken;
  readonly url: URL;
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly accept: string;
  readonly sent: unknown;
}

export interface RepositoryCall extends Call {
  readonly repository: Repository;
}

export function refusal(status: number, message: string, headers?: Reply['headers']): Reply {
  return json(status, { message, status: `${status}` } satisfies View<'basic-error'>, headers);
}

export function notFound(): Reply {
  return refusal(404, 'Not Found');
}

export function invalid(message: string): Reply {
  const errors = [{ code: 'custom', message }];
  return json(422, { message: 'Validation Failed', errors } satisfies View<'validation-error'>);
}

/** One page. As on GitHub, the link to the next names a repository by its id. */
export function page<Item>(
  { site, url, query, repository }: Call & Partial<RepositoryCall>,
  items: readonly Item[],
  wrap: (items: Item[]) => unknown = (some) => some,
): Reply {
  const [number, size] = [Number(query.page ?? 1), Math.min(Number(query.per_page ?? 30), site.pageSize)];
  const next = new URL(url.href.replace(/\/repos\/[^/]+\/[^/]+/, `/repositories/${repository?.id}`));
  next.searchParams.set('page', `${number + 1}`);
  const link = items.length > number * size ? { link: `<${next.href}>; rel="next"` } : undefined;
  return json(200, wrap(items.slice((number - 1) * size, number * size)), link);
}

export function lacksSignOn({ withoutSignOn = [] }: AccessToken, { path }: Repository): boolean {
  return withoutSignOn.some((organisation) => path.startsWith(`${organisation}/`));
}

export function visibleTo({ site, token }: Call): Repository[] {
  return site.repositories.filter((each) => each.roles[token.user] && !lacksSignOn(token, each));
}
