import { z } from 'zod';
import { WebAddress } from './fields.ts';
import { t } from './i18n/index.ts';

/** Any secret, before its own schema has looked at it. */
export const TypedSecret = z.string().max(100_000);

export const PastedToken = z
  .string()
  .max(8000, { error: () => t('That is too long to be a token. Copy only the token itself.') });

/** An access token as people paste it: with spaces, quotes or `Bearer` around it. */
export const Token = PastedToken.transform((text) => unquote(text).replace(/^Bearer\s+/i, ''))
  .refine((text) => text !== '', { error: () => t('Paste the token.'), abort: true })
  .refine((text) => /^[!-~]+$/.test(text), {
    error: () => t('A token has no spaces or special characters in it. Copy it again.'),
  });

/** An address that is itself the secret, so it travels encrypted unless it stays on this machine. */
export const SecretAddress = z
  .string()
  .max(2000)
  .transform((text) => unquote(text))
  .refine((text) => /^https?:\/\/[^\s@/]+\/\S+$/i.test(text) && URL.canParse(text), {
    error: () => t('Paste the whole address, starting with https://.'),
    abort: true,
  })
  .refine((text) => /^https:/i.test(text) || isLoopback(new URL(text)), {
    error: () => t('The address must start with https://, because it is a secret.'),
  });

/** Where an account's key or token is sent. */
export const ApiAddress = WebAddress.refine((url) => url.startsWith('https:') || isLoopback(new URL(url)), {
  error: () => t('The address must start with https://, because your key is sent to it.'),
});

/** A private certificate authority in PEM form, or nothing. */
export const Certificate = z
  .string()
  .trim()
  .max(100_000, { abort: true })
  .refine((text) => !text.includes('PRIVATE KEY'), {
    error: () => t('That is a private key. Paste only the certificate.'),
    abort: true,
  })
  .refine((text) => text === '' || /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/.test(text), {
    error: () => t('Paste the certificate as text, from its BEGIN CERTIFICATE line to its END line.'),
  });

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Without the spaces and quotes that come along when text is copied. */
export function unquote(text: string): string {
  return text.trim().replace(/^["'“‘<](.*)["'”’>]$/s, '$1');
}
