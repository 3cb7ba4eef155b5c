import { z } from 'zod';
import { field } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';
import { ApiAddress, Token } from '../../core/secret-fields.ts';

export const TavilySettings = z.strictObject({
  url: field(ApiAddress.default('https://api.tavily.com'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if you reach Tavily through a gateway.'),
    advanced: true,
  }),
});

const Search = z.strictObject({
  query: z.string(),
  search_depth: z.literal('basic'),
  max_results: z.int(),
  time_range: z.string().optional(),
});

export const tavily: ConnectorManifest<typeof TavilySettings> = {
  type: 'tavily',
  name: phrase('Tavily'),
  summary: phrase('Searches the web for topics and questions, in place of the agent’s own search.'),
  capabilities: ['search'],
  settings: TavilySettings,
  secret: { label: phrase('API key'), schema: Token },
  guide: [
    phrase('Sign in at app.tavily.com and copy an API key.'),
    phrase('Each search spends one credit, and so does Test. A topic makes at most 12 searches in a run.'),
  ],
  routes: [{ method: 'POST', path: '/search', access: 'read', body: Search }],
  effects: [],
};
