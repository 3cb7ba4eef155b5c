import { escapeEntities } from '../channel/markup.ts';

const TOKEN = /<([^<>|]*)(?:\|([^<>]*))?>/g;

/** Nothing in it can ping or hide an address behind other words. A bare address stays a link. */
export function toMrkdwn(text: string): string {
  return text
    .split(/(https?:\/\/[^\s<>|`]*[\w/=#-])/)
    .map((piece, at) => (at % 2 === 1 ? `<${escapeEntities(piece)}>` : escapeEntities(piece)))
    .join('');
}

export function mentionedIn(mrkdwn: string): string[] {
  const targets = [...mrkdwn.matchAll(TOKEN)].map(([, target = '']) => target);
  return [...new Set(targets.filter((target) => target.startsWith('@')).map((target) => target.slice(1)))];
}

export function toPlain(mrkdwn: string, names: ReadonlyMap<string, string>): string {
  return mrkdwn
    .replace(TOKEN, (_, target: string, label?: string) => {
      const id = target.slice(1);
      if (target.startsWith('@')) return `@${names.get(id) ?? label ?? id}`;
      if (target.startsWith('#')) return `#${label || id}`;
      if (target.startsWith('!')) return label ?? `@${id}`;
      return label && label !== target ? `${label} (${target})` : target;
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
