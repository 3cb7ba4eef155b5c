import { z } from 'zod';
import { field, Lines } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const OutagesSettings = z.strictObject({
  relyOn: field(Lines.min(1), { kind: 'lines', label: phrase('What you rely on'), example: 'Webhooks' }),
});

export const outages: LoopManifest<typeof OutagesSettings> = {
  kind: 'outages',
  name: phrase('Outages'),
  summary: phrase('Tells you at once of an incident that touches what you rely on.'),
  needs: ['feeds'],
  mode: 'sealed',
  effects: [],
  polls: true,
  defaultSchedule: '*/15 * * * *',
  settings: OutagesSettings,
};
