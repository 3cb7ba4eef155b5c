import { z } from 'zod';
import { field, Lines } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';
import { isLoopback, unquote } from '../../core/secret-fields.ts';

const ADDRESS = /(?<![^\s<>()"',;:，；、])[^\s<>()"',;:，；、]+@[^\s<>()"',;:，；、]+/g;

/** Every address in the lines, whether bare, several to a line, or as `Name <address>`. */
const OwnAddresses = Lines.refine((lines) => lines.every((line) => line.match(ADDRESS)), {
  error: () => t('Enter mail addresses, one a line.'),
}).transform((lines) => lines.flatMap((line) => line.toLowerCase().match(ADDRESS) ?? []));

export const IcsSettings = z.strictObject({
  addresses: field(OwnAddresses.default([]), {
    kind: 'lines',
    label: phrase('Your addresses'),
    help: phrase('The addresses that you are invited at. They tell Loop X which meetings you declined.'),
    example: 'you@example.com',
  }),
});

/** `webcal` is https by another name, except on this machine, where no certificate is to be had. */
function withWebScheme(text: string): string {
  const url = URL.parse(text.replace(/^webcals?:/i, 'https:'));
  if (url && /^webcal:/i.test(text) && isLoopback(url)) return text.replace(/^webcal:/i, 'http:');
  return url?.href ?? text;
}

const CalendarAddress = z
  .string()
  .max(4000, {
    error: () => t('That is too long to be an address. Paste the calendar’s link, not its text.'),
  })
  .transform((text) => withWebScheme(unquote(text)))
  .refine((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text), {
    error: () => t('Paste the calendar’s whole address, starting with https:// or webcal://.'),
    abort: true,
  })
  .refine((text) => /^https:/i.test(text) || isLoopback(new URL(text)), {
    error: () => t('The address must start with https://, because it is a secret.'),
  });

export const ics: ConnectorManifest<typeof IcsSettings> = {
  type: 'ics',
  name: phrase('Calendar link'),
  summary: phrase('Reads any calendar that has an iCal address, such as iCloud, Fastmail or Nextcloud.'),
  capabilities: ['calendar'],
  settings: IcsSettings,
  secret: { label: phrase('Calendar address'), schema: CalendarAddress },
  guide: [
    phrase(
      'In your calendar’s settings, find its secret, published or subscription address in iCal (ICS) format.',
    ),
    phrase('Paste it here. If the server asks for a sign-in, write it as https://name:password@host/path.'),
    phrase('Choose the link that shows full details. One that shows only busy times names nobody to meet.'),
  ],
  protection: phrase('Loop X only downloads this calendar, and has no request that could change it.'),
  effects: [],
  routes: [{ method: 'GET', path: '*', access: 'read' }],
};
