import { z } from 'zod';
import { field, WebAddress } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';

export const StatuspageSettings = z.strictObject({
  url: field(WebAddress, { kind: 'url', label: phrase('Address'), example: 'https://status.example.com' }),
});

export const statuspage: ConnectorManifest<typeof StatuspageSettings> = {
  type: 'statuspage',
  name: phrase('Statuspage'),
  summary: phrase('Reads the open incidents of a service that you depend on.'),
  capabilities: ['feeds'],
  settings: StatuspageSettings,
  guide: [phrase('Enter the address of the service’s public status page.')],
  routes: [{ method: 'GET', path: '/api/v2/incidents/unresolved.json', access: 'read' }],
  effects: [],
};
