import pLimit from 'p-limit';
import { t } from '../../core/i18n/index.ts';
import { unlessGone } from '../../core/problem.ts';
import { hasStatus, listTooLong } from '../http/problems.ts';
import type { Api } from './api.ts';

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly next?: string;
}

const MOST_PAGES = 200;
const MOST_RESTARTS = 2;

/**
 * A whole list, or its first `enough` items. An empty page does not end it, and when a page's token has
 * gone stale it starts over.
 */
export async function readList<Item extends { id: string }>(
  api: Api,
  readPage: (token?: string) => Promise<Page<Item>>,
  enough = Infinity,
): Promise<Item[]> {
  const found = new Map<string, Item>();
  let token: string | undefined;
  let restarts = 0;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    try {
      const { items, next } = await readPage(token);
      for (const item of items) found.set(item.id, item);
      if (!next || found.size >= enough) return [...found.values()].slice(0, enough);
      token = next;
    } catch (error) {
      if (!token || !hasStatus(error, 400, 404, 410)) throw error;
      if (++restarts > MOST_RESTARTS) {
        throw api.error({
          kind: 'unavailable',
          message: t('A list on {{host}} kept changing while Loop X read it.', { host: api.host }),
          fix: t('Loop X waits and tries again.'),
        });
      }
      found.clear();
      token = undefined;
    }
  }
  throw api.error(listTooLong(api.host));
}

/** Reads each of a list's entries, leaves out those that have gone since, and stops at the first failure. */
export async function readEach<Value>(
  listed: readonly { id: string }[],
  read: (id: string) => Promise<Value>,
): Promise<Value[]> {
  const few = pLimit(4);
  const values = await few.map(listed, ({ id }) => unlessGone(read(id))).finally(() => few.clearQueue());
  return values.filter((value) => value !== undefined);
}
