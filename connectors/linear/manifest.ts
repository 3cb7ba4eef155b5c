import { z } from 'zod';
import { field } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress, Token } from '../../core/secret-fields.ts';
import { OPERATIONS } from './operations.ts';

export const UPLOADS = 'https://uploads.linear.app';

export const LinearSettings = z.strictObject({
  url: field(ApiAddress.transform((url) => url.replace(/\/graphql$/, '')).default('https://api.linear.app'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if you reach Linear through a gateway.'),
    advanced: true,
  }),
  uploadsUrl: field(ApiAddress.default(UPLOADS), {
    kind: 'url',
    label: phrase('Address of uploaded files'),
    help: phrase('Change it only if you reach Linear through a gateway.'),
    advanced: true,
  }),
});

export const linear: ConnectorManifest<typeof LinearSettings> = {
  type: 'linear',
  name: phrase('Linear'),
  summary: phrase('Issues in Linear, worked on in a repository on your code host.'),
  capabilities: ['issues'],
  settings: LinearSettings,
  secret: { label: phrase('API key'), schema: Token },
  guide: [
    phrase('In Linear, open Settings, then Security & access, and choose New API key.'),
    phrase('Give it Read and Write, for the teams that Loop X should work in, and paste it here.'),
    phrase(
      'Loop X can only comment and add its own labels with it. It cannot move, assign or delete an issue.',
    ),
  ],
  effects: ['issue.comment', 'issue.label'],
  routes: [
    ...Object.values(OPERATIONS).map(({ access, query, variables }): Route => ({
      method: 'POST',
      path: '/graphql',
      access,
      body: z.strictObject({ query: z.literal(query), variables }),
    })),
    { method: 'GET', path: '/:workspace/:file', access: 'read' },
    { method: 'GET', path: '/:workspace/:folder/:file', access: 'read' },
  ],
};
