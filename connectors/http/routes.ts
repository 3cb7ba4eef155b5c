import type { EffectKind } from '../../core/effects.ts';
import type { Route } from '../../core/manifests.ts';

export interface Permit {
  readonly base: URL;
  readonly routes: readonly Route[];
  readonly effects: readonly EffectKind[];
}

export interface Attempt {
  readonly method: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** JSON text, or a form if the content type says so, exactly as it will be sent. */
  readonly body?: string;
  /** What a multipart body was made from. */
  readonly parts?: FormData;
}

export const FORM = 'application/x-www-form-urlencoded';

/** What servers and their frameworks take as another method, address or user. */
const OVERRIDING_HEADER = /method|^(?:host|sudo|x-(?:original|rewrite)-ur[il])$/i;
const OVERRIDING_PARAMETER = /^(?:_?method|sudo)\b|method.?override/i;

/** Whether the manifest lists this request and the job's grant opens it. */
export function isPermitted({ base, routes, effects }: Permit, attempt: Attempt): boolean {
  const { method, url, headers, body } = attempt;
  const root = base.pathname.replace(/\/$/, '');
  if (url.origin !== base.origin || url.username || url.password) return false;
  if (!`${url.pathname}/`.startsWith(`${root}/`)) return false;
  if (Object.keys(headers).some((name) => OVERRIDING_HEADER.test(name))) return false;
  if ([...url.searchParams.keys()].some((name) => OVERRIDING_PARAMETER.test(name))) return false;

  const reading = method === 'GET';
  // Servers read a write's fields from its query too, where the body's schema would not see them.
  if (!reading && url.search !== base.search) return false;
  const path = url.pathname === base.pathname ? '' : url.pathname.slice(root.length);
  return routes.some(
    (route) =>
      route.method === method &&
      (route.access === 'read' || effects.includes(route.access)) &&
      matches(route.path, path, reading) &&
      (route.body
        ? body !== undefined && route.body.safeParse(fieldsIn(body, attempt)).success
        : body === undefined),
  );
}

/** A form that repeats a name fits no schema, because servers differ on which of its values counts. */
function fieldsIn(body: string, { headers, parts }: Attempt): unknown {
  if (!parts && headers['content-type'] !== FORM) return JSON.parse(body);
  const entries = [...(parts ?? new URLSearchParams(body))];
  const fields = Object.fromEntries(entries);
  return Object.keys(fields).length === entries.length ? fields : undefined;
}

function matches(pattern: string, path: string, reading: boolean): boolean {
  if (pattern === '*') return reading;
  const expected = pattern.split('/');
  const given = path.split('/');
  return (
    expected.length === given.length &&
    given.every((segment, at) =>
      expected[at]?.startsWith(':') ? isOneSegment(segment, reading) : segment === expected[at],
    )
  );
}

/** A gateway may decode a path before the server routes it, so it must be harmless decoded too. */
function isOneSegment(segment: string, reading: boolean): boolean {
  if (!reading) return /^\.?[\w=@-][\w=@.-]*$/.test(segment);
  return (
    segment !== '' && !/(?:^|%2f|%5c)(?:\.|%2e){1,2}(?:$|%2f|%5c|;)|%25(?:2e|2f|5c)|%0[0ad]/i.test(segment)
  );
}
