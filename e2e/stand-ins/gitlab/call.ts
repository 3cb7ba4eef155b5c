import { json, type Reply } from '../loopback.ts';
import type { MergeRequest } from './merge-request.ts';
import type { Project } from './project.ts';
import type { AccessToken, Site } from './site.ts';

/** A signed-in request to the API. */
export interface Call {
  readonly site: Site;
  readonly token: AccessToken;
  readonly url: URL;
  /** The query and the body together, because GitLab reads a parameter from either. */
  readonly params: Readonly<Record<string, string | undefined>>;
  /** The body, with its nested values. */
  readonly sent: Readonly<Record<string, unknown>>;
}

export interface ProjectCall extends Call {
  readonly project: Project;
}

/** Handlers by method and path, such as `GET /issues/:id`. Each `:name` is passed as an argument. */
export type Routes<Context> = Readonly<
  Record<string, (context: Context, ...segments: string[]) => Reply | Promise<Reply>>
>;

export function dispatch<Context>(
  routes: Routes<Context>,
  request: string,
  context: Context,
): Reply | Promise<Reply> {
  for (const [route, handle] of Object.entries(routes)) {
    const found = new RegExp(`^${route.replace(/:\w+/g, '([^/]+)')}$`).exec(request);
    if (found) return handle(context, ...found.slice(1).map(decodeURIComponent));
  }
  return json(404, { error: '404 Not Found' });
}

export function onMergeRequest(
  handle: (call: ProjectCall, request: MergeRequest, id: string) => Reply | Promise<Reply>,
) {
  return (call: ProjectCall, iid = '', id = ''): Reply | Promise<Reply> => {
    const request = call.project.mergeRequests.find((each) => `${each.iid}` === iid);
    return request ? handle(call, request, id) : notFound('Merge Request');
  };
}

export function notFound(what: string): Reply {
  return json(404, { message: `404 ${what} Not Found` });
}
