import { z } from 'zod';
import type { Page } from '../../core/capabilities/pages.ts';
import { t } from '../../core/i18n/index.ts';
import { clip } from '../../core/text/plain.ts';
import { pageIdIn } from './manifest.ts';
import type { Session } from './session.ts';

const LONGEST_TEXT = 100_000;
/** A file's address carries a signature that lets anyone fetch it for an hour. */
const SIGNATURE = /\?[^\s)"'<>?]*(?:X-Amz-|signature=)[^\s)"'<>]*/gi;

export const PlainText = z
  .array(z.object({ plain_text: z.string() }))
  .transform((runs) => runs.map((run) => run.plain_text).join(''));

/** In a database, the property that holds the title can have any name. */
export const PageReply = z
  .object({
    url: z.string(),
    in_trash: z.boolean().default(false),
    properties: z.record(z.string(), z.object({ title: PlainText.optional() })),
  })
  .transform(({ url, in_trash: inTrash, properties }) => ({
    url,
    inTrash,
    title: Object.values(properties).find(({ title }) => title !== undefined)?.title ?? '',
  }));

const Content = z.object({ markdown: z.string(), truncated: z.boolean() });

export async function readHeading(
  { api, read, transport }: Session,
  id: string,
): Promise<Pick<Page, 'title' | 'url'>> {
  const { title, url, inTrash } = await read(PageReply, api.pages.retrieve({ page_id: id }));
  if (inTrash) throw transport.error({ kind: 'not-found', message: t('The Notion page is in the trash.') });
  return { title, url };
}

export async function pageAt(session: Session, address: string): Promise<Page | undefined> {
  const id = pageIdIn(address);
  if (!id) return undefined;
  const heading = await readHeading(session, id);
  const { markdown, truncated } = await session.read(
    Content,
    session.api.pages.retrieveMarkdown({ page_id: id }),
  );
  const text = clip(markdown, LONGEST_TEXT).replace(SIGNATURE, '');
  return { ...heading, text, isCut: truncated || markdown.length > LONGEST_TEXT };
}
