import { z } from 'zod';
import { phrase, series, t } from '../i18n/index.ts';

/** What an account can do. A loop asks for these and never for a connector's type. */
export const Capability = z.enum([
  'issues',
  'code',
  'changes',
  'ci',
  'tags',
  'todos',
  'pages',
  'chat',
  'notify',
  'registry',
  'mail',
  'calendar',
  'feeds',
  'search',
]);
export type Capability = z.infer<typeof Capability>;

export const CAPABILITIES: Record<Capability, string> = {
  issues: phrase('Issues'),
  code: phrase('Code'),
  notify: phrase('Messages'),
  changes: phrase('Merge requests'),
  ci: phrase('CI'),
  tags: phrase('Tags'),
  todos: phrase('To-dos'),
  pages: phrase('Pages'),
  chat: phrase('Chat'),
  registry: phrase('Packages'),
  mail: phrase('Mail'),
  calendar: phrase('Calendar'),
  feeds: phrase('Feeds'),
  search: phrase('Web search'),
};

/** As the window names them, for a sentence. */
export function nameCapabilities(...capabilities: readonly Capability[]): string {
  return series(capabilities.map((capability) => t(CAPABILITIES[capability])));
}
