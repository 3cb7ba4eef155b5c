import type { Digest } from '../../core/digest.ts';
import { pack, rowsOf, type Row } from '../channel/rows.ts';
import { MOST_BLOCKS, type Block } from './manifest.ts';

/**
 * A digest as the blocks of one page or, when it is long, of several, each with room for one block more.
 * Rows are short enough to keep within Notion's 2,000 characters a run and 500 KB a request.
 */
export function layOut(digest: Digest): { title: string; pages: Block[][] } {
  const rows = rowsOf(digest);
  const title = rows[0]?.role === 'title' ? rows[0].text : '';
  const pages = pack(rows.slice(title ? 1 : 0).map(blockOf), MOST_BLOCKS - 1, () => 1);
  return { title, pages: pages.length > 0 ? pages : [[]] };
}

export function blockOf({ role, text, link }: Row): Block {
  const run = { text: { content: text, ...(link && { link: { url: link } }) } };
  if (role === 'heading') return { heading_2: { rich_text: [run] } };
  if (role === 'item') return { bulleted_list_item: { rich_text: [run] } };
  return { paragraph: { rich_text: [role === 'detail' ? { ...run, annotations: { color: 'gray' } } : run] } };
}
