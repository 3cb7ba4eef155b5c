import type { Image } from '../../../core/capabilities/issues.ts';

/** Invisible, and not trimmed as white space. */
const WORD_JOINER = '\u2060';

/** A CLI takes a message that starts with one of these signs for a command. */
export function asPlainText(text: string): string {
  return /^\s*[/$!]/.test(text) ? WORD_JOINER + text : text;
}

/** Pi and ACP spell an image in the same way. */
export function imageBlock({ mediaType, bytes }: Image): { type: 'image'; mimeType: string; data: string } {
  return { type: 'image', mimeType: mediaType, data: Buffer.from(bytes).toString('base64') };
}
