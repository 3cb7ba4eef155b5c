import { z } from 'zod';
import { field } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress, Token, unquote } from '../../core/secret-fields.ts';

const LONGEST_RUN = 2000;
export const MOST_BLOCKS = 100;
/** Notion allows about three requests a second. */
export const WRITE_GAP = 350;

const HOST = /^(?:[\w-]+\.)?notion\.(?:so|site|com)$/;
const ID = /(?:^|[/-])([0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/i;

/** The page that an address shows. With `p`, it is open over the database that the path names. */
export function pageIdIn(address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || !HOST.test(url.host)) return undefined;
  return plainId(url.searchParams.get('p') ?? '') ?? plainId(url.pathname);
}

/** The id that ends a text, without its dashes. */
function plainId(text: string): string | undefined {
  return ID.exec(text)?.[1]?.replaceAll('-', '').toLowerCase();
}

/** The id of the page that the setting names, by its link or as it stands. */
export function parentIdOf(parent: string): string | undefined {
  return (
    pageIdIn(parent) ??
    pageIdIn(`https://${parent}`) ??
    (/^[\da-f-]+$/i.test(parent) ? plainId(parent) : undefined)
  );
}

const Parent = z
  .string()
  .max(2000)
  .transform(unquote)
  .refine((text) => text === '' || parentIdOf(text) !== undefined, {
    error: () => t('Paste the link of a Notion page. Copy link is in the page’s ••• menu.'),
  });

export const NotionSettings = z.strictObject({
  parent: field(Parent.default(''), {
    kind: 'link',
    label: phrase('Page for digests'),
    help: phrase(
      'Enter the secret and choose it, or paste its link. Digests are filed below it. Leave it empty to only read.',
    ),
  }),
  url: field(ApiAddress.transform((url) => url.replace(/\/v1$/, '')).default('https://api.notion.com'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if you reach Notion through a gateway.'),
    advanced: true,
  }),
});

/** Plain text only, so nothing in it can mention anyone or embed anything. */
const Runs = z
  .array(
    z.strictObject({
      text: z.strictObject({
        content: z.string().max(LONGEST_RUN),
        link: z.strictObject({ url: z.string() }).optional(),
      }),
      annotations: z.strictObject({ color: z.literal('gray') }).optional(),
    }),
  )
  .max(100);
const Words = z.strictObject({ rich_text: Runs });
const Block = z.union([
  z.strictObject({ paragraph: Words }),
  z.strictObject({ heading_2: Words }),
  z.strictObject({ bulleted_list_item: Words }),
]);
export type Block = z.infer<typeof Block>;

const NewPage = z.strictObject({
  parent: z.strictObject({ page_id: z.string() }),
  properties: z.strictObject({ title: z.strictObject({ title: Runs }) }),
  children: z.array(Block).max(MOST_BLOCKS),
});

/** The manifest's routes as one account has them: a new page goes below its parent, or nowhere. */
export function confinedTo(parent: string | undefined, routes: readonly Route[]): Route[] {
  const body = NewPage.refine((page) => page.parent.page_id === parent);
  return routes.map((route) => (route.access === 'read' ? route : { ...route, body }));
}

const Search = z.strictObject({ filter: z.json(), sort: z.json(), page_size: z.int() });

export const notion: ConnectorManifest<typeof NotionSettings> = {
  type: 'notion',
  name: phrase('Notion'),
  summary: phrase('Reads the pages that issues and invitations link to, and files digests under one page.'),
  capabilities: ['pages', 'notify'],
  settings: NotionSettings,
  secret: { label: phrase('Integration secret'), schema: Token },
  guide: [
    phrase(
      'At notion.so/profile/integrations, add an internal integration that may read and insert content.',
    ),
    phrase('Copy its secret and paste it here.'),
    phrase(
      'On each page that Loop X may read, and on the page for digests, choose •••, then Connections, then the integration.',
    ),
  ],
  effects: ['message.send'],
  messageGapMs: WRITE_GAP,
  routes: [
    { method: 'GET', path: '/v1/users/me', access: 'read' },
    { method: 'GET', path: '/v1/pages/:page', access: 'read' },
    { method: 'GET', path: '/v1/pages/:page/markdown', access: 'read' },
    { method: 'GET', path: '/v1/blocks/:block/children', access: 'read' },
    { method: 'POST', path: '/v1/search', access: 'read', body: Search },
    { method: 'POST', path: '/v1/pages', access: 'message.send', body: NewPage },
  ],
};
