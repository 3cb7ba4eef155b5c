import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Digest } from '../../core/digest.ts';
import type { EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { readByCursor } from '../http/cursor.ts';
import { blockOf, layOut } from './layout.ts';
import { WRITE_GAP } from './manifest.ts';
import { PlainText, readHeading } from './pages.ts';
import type { Session } from './session.ts';

/** Among pages of the same title, how many other digests may have been filed since the one that is sought. */
const LOOK_BACK = 20;

const Children = z.object({
  results: z.array(
    z.object({
      id: z.string(),
      child_page: z.object({ title: z.string() }).optional(),
      paragraph: z.object({ rich_text: PlainText }).optional(),
    }),
  ),
  next_cursor: z.string().nullable(),
});

/**
 * Each page is made whole by one request, so Loop X needs no way to change a page, and leaves none half
 * written. A long digest that was interrupted goes on with the page that is missing.
 */
export async function fileDigest(session: Session, digest: Digest, key: string): Promise<EffectResult> {
  const { title, pages } = layOut(digest);
  const filed = pages.length > 1 ? await findPages(session, title, key, pages.length) : [];
  const stamp = new Date().toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
  for (const [at, blocks] of pages.entries()) {
    if (filed[at]) continue;
    if (at > 0) await sleep(WRITE_GAP, undefined, { signal: session.signal });
    const content = `${title} · ${stamp}${pages.length > 1 ? ` (${at + 1}/${pages.length})` : ''}`;
    const call = session.api.pages.create({
      parent: { page_id: parentOf(session) },
      properties: { title: { title: [{ text: { content } }] } },
      children: [...blocks, blockOf({ role: 'detail', text: markerOf(key, at) })],
    });
    filed[at] = await session.write(z.object({ id: z.string(), url: z.string() }), call);
  }
  return resultOf(session, filed[0]);
}

export async function findDigest(
  session: Session,
  digest: Digest,
  key: string,
): Promise<EffectResult | undefined> {
  const { title, pages } = layOut(digest);
  const filed = await findPages(session, title, key, pages.length);
  return filed.includes(undefined) ? undefined : resultOf(session, filed[0]);
}

interface Filed {
  readonly id: string;
  readonly url?: string;
}

/** Through the parent, since Notion's search lags behind its writes. */
async function findPages(
  session: Session,
  title: string,
  key: string,
  count: number,
): Promise<(Filed | undefined)[]> {
  const children = (id: string, cursor?: string): Promise<z.infer<typeof Children>> =>
    session.read(
      Children,
      session.api.blocks.children.list({ block_id: id, start_cursor: cursor, page_size: 100 }),
    );
  const siblings = await readByCursor(session, async (cursor) => {
    const { results, next_cursor: next } = await children(parentOf(session), cursor);
    return { entries: results, next };
  });
  const alike = siblings.filter(({ child_page: page }) => page?.title.startsWith(title));
  const markers = Array.from({ length: count }, (_, at) => markerOf(key, at));
  const filed = markers.map((): Filed | undefined => undefined);
  for (const { id } of alike.slice(-count - LOOK_BACK).toReversed()) {
    const at = markers.indexOf((await children(id)).results.at(-1)?.paragraph?.rich_text ?? '');
    if (at >= 0) filed[at] = { id };
    if (at === 0) break;
  }
  return filed;
}

async function resultOf(session: Session, page: Filed | undefined): Promise<EffectResult> {
  // The digest is filed, whether or not its address can be had.
  return { url: page && (page.url ?? (await readHeading(session, page.id).catch(() => undefined))?.url) };
}

function parentOf({ parent, transport }: Session): string {
  if (parent) return parent;
  throw transport.error({
    kind: 'invalid',
    message: t('The Notion account has no page for digests.'),
    fix: t('Paste a page’s link in the account’s settings.'),
  });
}

/** The last line of a page. Notion has nowhere to hide one. */
function markerOf(key: string, page: number): string {
  return `Loop X · ${key}.${page + 1}`;
}
