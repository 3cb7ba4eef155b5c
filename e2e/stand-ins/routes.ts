import type { Reply } from './loopback.ts';

/** Handlers by method and path, such as `GET /issues/:id`. Each `:name` is passed as an argument. */
export type Routes<Context> = Readonly<
  Record<string, (context: Context, ...segments: string[]) => Reply | Promise<Reply>>
>;

/** Undefined when no route fits. */
export function route<Context>(
  routes: Routes<Context>,
  request: string,
  context: Context,
): Reply | Promise<Reply> | undefined {
  for (const [pattern, handle] of Object.entries(routes)) {
    const found = new RegExp(`^${pattern.replace(/:\w+/g, '([^/]+)')}$`).exec(request);
    if (found) return handle(context, ...found.slice(1).map(decodeURIComponent));
  }
  return undefined;
}
