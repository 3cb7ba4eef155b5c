import { randomUUID } from 'node:crypto';
import type { Seen } from './channels/reading.ts';
import { HOOK } from './channels/services.ts';
import { json, serveOnLoopback, type Exchange, type Reply } from './loopback.ts';

const refusal = (status, code, message = code) => json(status, { object: 'error', status, code, message });
const plain = (runs) => runs.map(({ text }) => text.content).join('');
const runsOf = (block) => Object.values(block)[0].rich_text;

/** A stand-in for Notion's API, written from its documentation, with one shared page for digests. */
export async function startNotion() {
  const pages = [];
  const messages: Seen[] = [];
  const next: (Reply | undefined)[] = [];

  function addPage({ title, paragraphs = [], shared = true, ...more }) {
    const id = randomUUID();
    const url = `https://www.notion.so/${title.replace(/\W+/g, '-')}-${id.replaceAll('-', '')}`;
    const blocks = paragraphs.map((content) => ({ paragraph: { rich_text: [{ text: { content } }] } }));
    pages.push({ id, url, title, shared, blocks, inTrash: false, ...more });
    return pages.at(-1);
  }

  const find = (id = '') =>
    pages.find((page) => page.shared && page.id.replaceAll('-', '') === id.replaceAll('-', ''));
  const view = ({ id, url, title, inTrash }) => ({
    object: 'page',
    id,
    url,
    in_trash: inTrash,
    properties: {
      Status: { type: 'select', select: null },
      Name: { type: 'title', title: [{ plain_text: title }] },
    },
  });

  function create(sent, bytes: number): Reply {
    const parent = find(sent.parent.page_id);
    if (!parent) return refusal(404, 'object_not_found');
    if (bytes > 500_000) return refusal(413, 'payload_too_large');
    const lists = [sent.properties.title.title, ...sent.children.map(runsOf)];
    const runs = lists.flat();
    const isWrong = ({ text: { content, link } }) =>
      content.length > 2000 ||
      !content.isWellFormed() ||
      (link && (link.url.length > 2000 || !URL.canParse(link.url)));
    if (sent.children.length > 100 || lists.some(({ length }) => length > 100) || runs.some(isWrong))
      return refusal(400, 'validation_error');
    const title = plain(lists[0]);
    // A page that continues a digest repeats its title.
    const heading = /\((?!1\/)\d+\/\d+\)$/.test(title) ? '' : title;
    messages.push({
      text: [heading, ...sent.children.map((block) => plain(runsOf(block)))].join('\n'),
      links: runs
        .filter(({ text }) => text.link)
        .map(({ text }) => ({ label: text.content, target: text.link.url })),
      // Notion acts on no text, only on runs of another type.
      active: runs.filter((run) => !run.text).map(({ type }) => type),
    });
    return json(200, view(addPage({ title, blocks: sent.children, parent })));
  }

  function children(page, { start_cursor: cursor = '0' }): Reply {
    const all = [
      ...page.blocks.map((block) => ({
        id: randomUUID(),
        [Object.keys(block)[0]]: {
          rich_text: runsOf(block).map(({ text }) => ({ plain_text: text.content })),
        },
      })),
      ...pages
        .filter(({ parent }) => parent === page)
        .map(({ id, title }) => ({ id, child_page: { title } })),
    ];
    const end = Number(cursor) + 100;
    return json(200, {
      results: all.slice(end - 100, end),
      has_more: end < all.length,
      next_cursor: end < all.length ? `${end}` : null,
    });
  }

  function answer({ request, method, url, body }: Exchange): Reply {
    if (request.headers.authorization !== `Bearer ${HOOK}`)
      return refusal(401, 'unauthorized', 'API token is invalid.');
    if (!request.headers['notion-version']) return refusal(400, 'missing_version');
    const [section, id, below] = url.pathname.split('/').slice(2);
    if (section === 'users')
      return json(200, { object: 'user', name: 'Loop X', bot: { workspace_name: 'Acme' } });
    if (section === 'search') return json(200, { results: pages.filter(({ shared }) => shared).map(view) });
    if (method === 'POST') return next.shift() ?? create(JSON.parse(body.toString()), body.length);
    const page = find(id);
    if (!page) return refusal(404, 'object_not_found');
    if (below === 'children') return children(page, Object.fromEntries(url.searchParams));
    if (below !== 'markdown') return json(200, view(page));
    const markdown = page.blocks.map((block) => plain(runsOf(block))).join('\n');
    return json(200, { object: 'page_markdown', id, markdown, truncated: false, unknown_block_ids: [] });
  }

  const server = await serveOnLoopback(answer);
  const parent = addPage({ title: 'Digests' });
  return {
    ...server,
    addPage,
    parent,
    messages,
    filed: () => pages.filter((page) => page.parent === parent),
    account: { settings: { url: server.origin, parent: parent.url }, secret: HOOK },
    /** Turns one new page away for a minute, after letting `after` through. */
    limitNextMessage(after = 0) {
      const tooFast = refusal(429, 'rate_limited');
      next.push(...Array.from({ length: after }, () => undefined), {
        ...tooFast,
        headers: { ...tooFast.headers, 'retry-after': '60' },
      });
    },
  };
}
