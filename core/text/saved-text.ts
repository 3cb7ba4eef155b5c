import { t } from '../i18n/index.ts';
import { fail } from '../problem.ts';

export const LARGEST_SAVED_TEXT = 2_000_000;

/** The text of a file that the owner saved: by its byte order mark or XML declaration, or else as UTF-8. */
export function savedText(bytes: Uint8Array, name: string): string {
  if (bytes.length > LARGEST_SAVED_TEXT)
    fail('invalid', t('{{name}} is over 2 MB.', { name }), {
      fix: t('Check that it is the right file, or shorten it.'),
    });
  const head = String.fromCodePoint(...bytes.subarray(0, 200));
  const wide = /^(?:\u00ff\u00fe|.\0.\0)/s.test(head)
    ? 'utf-16le'
    : /^(?:\u00fe\u00ff|\0.\0.)/s.test(head) && 'utf-16be';
  const declared = /^\s*<\?xml[^>]+encoding=["'](?!utf)([\w-]+)/i.exec(head)?.[1];
  const text = decode(bytes, wide || 'utf-8') ?? decode(bytes, declared ?? 'windows-1252');
  if (text !== undefined && !text.includes('\0')) return text;
  return fail('invalid', t('{{name}} is not a text file.', { name }), {
    fix: t('Save it as UTF-8 text and try again.'),
  });
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
