import { z } from 'zod';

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
