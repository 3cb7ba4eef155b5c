import { t } from '../../../core/i18n/index.ts';
import { ADDRESS_CHARACTER, linksIn, WEB_ADDRESS, withoutPunctuation } from '../../../core/text/links.ts';

const SCHEME = /[a-z][a-z0-9+.-]{0,30}:\/\/|\b(?:mailto|tel|sms|javascript|data):/.source;
const HOST = /(?:[\p{L}\p{N}-]{1,63}\.){1,8}[a-z]{2,24}|(?:\d{1,3}\.){3}\d{1,3}/u.source;
/** All that a chat or a mail program may turn into a link. */
const LINK_LIKE = new RegExp(
  `(?:${SCHEME}|\\bwww\\.|(?:${HOST})(?::\\d+)?[/?](?=\\w))${ADDRESS_CHARACTER}+`,
  'giu',
);
const MARKDOWN_LINK = /!?\[([^\]\n]{0,300})\]\(([^\s)]{1,2000})\)/g;
/** The dot of a bare name such as `example.com`. */
const DOT_IN_A_NAME = /(?<=[\p{L}\p{N}])\.(?=[a-z]{2})/giu;
const WORD_JOINER = '\u2060';

/** Where a link leads once the redirect that Outlook or Google put around it is taken off. */
export function unwrapped(link: string): string {
  const { hostname, pathname, searchParams } = new URL(link);
  const inner =
    (hostname.endsWith('.safelinks.protection.outlook.com') && searchParams.get('url')) ||
    (hostname === 'www.google.com' && pathname === '/url' && searchParams.get('q'));
  return (inner && linksIn(inner)[0]) || link;
}

/** The text without any link that is not, to the letter, one of those offered. */
export function keepOffered(text: string, offered: ReadonlySet<string>): string {
  return text.replace(MARKDOWN_LINK, '$1 ($2)').replace(LINK_LIKE, (found) => {
    const link = withoutPunctuation(found);
    return offered.has(link) ? found : `${t('(link removed)')}${found.slice(link.length)}`;
  });
}

/** For the agent's words. A bare name may be a file's, so it stays, with a joiner that stops it linking. */
export function keepOnlyOffered(text: string, offered: ReadonlySet<string>): string {
  return keepOffered(text, offered)
    .split(new RegExp(`(${WEB_ADDRESS.source})`, 'i'))
    .map((part, at) => (at % 2 === 1 ? part : part.replace(DOT_IN_A_NAME, `.${WORD_JOINER}`)))
    .join('');
}
