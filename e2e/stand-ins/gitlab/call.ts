import { json, type Reply } from '../loopback.ts';
import { route, type Routes } from '../routes.ts';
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

export function dispatch<Context>(
  routes: Routes<Context>,
  request: string,
  context: Context,
): Reply | Promise<Reply> {
  return route(routes, request, context) ?? json(404, { error: '404 Not Found' });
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
