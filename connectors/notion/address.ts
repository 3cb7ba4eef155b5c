const HOST = /^(?:[\w-]+\.)?notion\.(?:so|site|com)$/;
const ID = /(?:^|[/-])([0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/i;

/** The page that an address shows. With `p`, it is open over the database that the path names. */
export function pageIdIn(address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || !HOST.test(url.host)) return undefined;
  return plainId(url.searchParams.get('p') ?? '') ?? plainId(url.pathname);
}

/** The id that ends a text, without its dashes. */
export function plainId(text: string): string | undefined {
  return ID.exec(text)?.[1]?.replaceAll('-', '').toLowerCase();
}
