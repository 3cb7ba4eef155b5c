/** Parameters that say how a reader came to a page, never which page it is. */
const TRACKING =
  /^(?:utm_.*|(?:mtm|pk|hsa|at|wt|ns)_.+|mc_[ce]id|_hs(?:enc|mi)|_g[al]|(?:fb|g|d|y|ms|tw|tt)clid|msclkid|[gw]braid|igsh(?:id)?|mkt_tok|ref_(?:src|url)|(?:cmp|nc|oc|sm)id|spm|share_source|guccounter|__twitter_impression)$/i;

/** `ref` and `source` can also choose content, so they go only with a value that names a channel. */
const CHANNEL = /^(?:ref|source|src|from|via)=(?:rss|feed|atom|newsletter|twitter|hackernews)/i;

/**
 * One spelling for all the addresses of a page, for comparing only: it may not be one that the site answers.
 * Text that is no web address comes back trimmed.
 */
export function canonicalUrl(address: string): string {
  const url = URL.parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return address.trim();
  const host = url.hostname.replace(/\.$/, '').replace(/^(?:www\.)+(?=.+\.)/, '');
  const path = url.pathname.replace(/%[\da-f]{2}/gi, plainEscape).replace(/(?<!\/)\/+$/, '');
  const query = new URLSearchParams(
    [...url.searchParams].filter(
      ([name, value]) => !TRACKING.test(name) && !CHANNEL.test(`${name}=${value}`),
    ),
  );
  query.sort();
  // In a single-page site, `#/` and `#!` name the page.
  const route = /^#[/!]./.test(url.hash) ? url.hash : '';
  return `https://${host}${url.port && `:${url.port}`}${path}${query.size > 0 ? `?${query}` : ''}${route}`;
}

function plainEscape(escape: string): string {
  const character = String.fromCodePoint(Number.parseInt(escape.slice(1), 16));
  return /[\w~-]/.test(character) ? character : escape.toUpperCase();
}
