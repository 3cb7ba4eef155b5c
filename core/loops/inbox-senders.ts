import { z } from 'zod';
import type { MailHeader } from '../capabilities/mail.ts';
import { t } from '../i18n/index.ts';
import { clip } from '../text/plain.ts';

// A sender rule is an address or a bare domain, in lower case and with its domain in ASCII.

const MOST_RULES = 2000;
const LOCAL_PART = /^[\p{L}\p{N}!#$%&'+/=?^_`{|}~.-]+$/u;
const DOMAIN = /^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+$/;
/** The lengths are those of the mail standard, and keep the search linear on any text. */
const ADDRESS_IN_TEXT = /[\p{L}\p{N}'+_.-]{1,64}@[\p{L}\p{N}.-]{1,253}/gu;

/** Lines as people type or paste them, as rules. A line that names no sender is an error, never dropped. */
export const SenderRules = z
  .array(z.string().max(20_000))
  .max(MOST_RULES)
  .transform((entries, context) => {
    const rules = entries.flatMap((entry, index) =>
      entry.split(/[\r\n]/).flatMap((line) => {
        const found = rulesIn(line);
        if (found) return found;
        const message = t(
          '“{{text}}” is not an address or a domain. Write it like name@example.com or example.com.',
          { text: clip(line.trim(), 80) },
        );
        context.addIssue({ code: 'custom', message, path: [index] });
        return [];
      }),
    );
    return [...new Set(rules)];
  })
  .pipe(z.array(z.string()).max(MOST_RULES));

/** A domain covers its subdomains, and an address its `+tag` forms. A display name never counts. */
export function matchesSender(rules: readonly string[], address: string): boolean {
  const at = address.lastIndexOf('@');
  const domain = at > 0 ? asciiDomain(address.slice(at + 1)) : undefined;
  if (!domain) return false;
  const local = address.slice(0, at).toLowerCase();
  const forms = [`${local}@${domain}`, `${local.replace(/\+.*/, '')}@${domain}`, domain];
  return rules.some((rule) => forms.includes(rule) || domain.endsWith(`.${rule}`));
}

/** A list or a contact form puts its own address in From, and the writer's in Reply-To. */
export function isFromAnyOf(rules: readonly string[], { from, replyTo }: MailHeader): boolean {
  return [from, ...replyTo].some(({ address }) => matchesSender(rules, address));
}

export function mentionsSender(rules: readonly string[], text: string): boolean {
  // Chinese sets no space around an address, so each is also tried without the letters beside it.
  return [text, text.replace(/[^ -~]|'(?![\w.])|(?<!\w)'/g, ' ')].some((form) =>
    form.match(ADDRESS_IN_TEXT)?.some((address) => matchesSender(rules, address)),
  );
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1);
}

/** Undefined when the line holds words and no sender, or something that is nearly an address. */
function rulesIn(line: string): string[] | undefined {
  const words = line
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('。', '.')
    .replace(/\s+/g, ' ')
    .replaceAll(' @ ', '@')
    // A display name may look like an address or a domain itself.
    .replace(/"[^"<>]*"\s*(?=<)/g, ' ')
    .replace(/(?<![^\s,;、<>])[^\s,;、<>]*(?=\s*<[^<>]*@)/g, (name) => (name.includes('@') ? name : ' '))
    .split(/[\s,;、|<>()[\]"“”]+/)
    .map((word) => word.replace(/^['‘`•*-]+(?![@.])|(?<!['’`.])['’`.]+$/g, ''))
    .filter(Boolean);
  const rules = words.map(ruleOf);
  if (words.some((word, index) => word.includes('@') && !rules[index])) return undefined;
  const found = rules.filter((rule) => rule !== undefined);
  return found.length > 0 || words.length === 0 ? found : undefined;
}

function ruleOf(word: string): string | undefined {
  const site = /^https?:\/\/(?:www\.)?([^/?#]+)/i.exec(word)?.[1];
  const text = site ?? word.replace(/^[\w-]+:/, '').replace(/\?.*/, '');
  const at = text.lastIndexOf('@');
  const local = text.slice(0, Math.max(at, 0)).toLowerCase();
  const domain = asciiDomain(
    text.slice(at + 1).replace(/^\*?\.|^www\.(?=.+\.)/i, (mark) => (local.length > 1 ? mark : '')),
  );
  if (local === '' || local === '*') return domain;
  return domain && LOCAL_PART.test(local) ? `${local}@${domain}` : undefined;
}

function asciiDomain(text: string): string | undefined {
  if (/[:@%\\]/.test(text)) return undefined;
  const domain = URL.parse(`https://${text}`)?.hostname.replace(/(?<!\.)\.+$/, '');
  return domain && DOMAIN.test(domain) ? domain : undefined;
}
