import { domainToASCII } from 'node:url';
import { Libmime } from 'libmime';
import { decode as decodeQuotedPrintable } from 'libqp';
import parseAddresses from 'nodemailer/lib/addressparser';
import type { MailAddress, MailHeader } from '../../core/capabilities/mail.ts';
import { clip, clippedLine, oneLine } from '../../core/text/plain.ts';
import { decodeText } from './charset.ts';

/** A header as it stands in the message. Gmail and Graph list them in this shape. */
export interface HeaderField {
  readonly name: string;
  readonly value: string;
}

/** What ties a message to its thread. Ids keep their angle brackets. */
export interface Threading {
  readonly messageId?: string;
  /** Its ancestors, the thread's first message first. */
  readonly references: readonly string[];
}

export type Envelope = Pick<MailHeader, 'from' | 'replyTo' | 'to' | 'cc' | 'subject' | 'automated'>;

/** The header by which Loop X knows its own drafts again. */
export const KEY_HEADER = 'X-Loopx-Key';

const LIST_HEADERS = ['List-Id', 'List-Unsubscribe', 'List-Post'];

/** All that the functions here read, for services that are asked for headers by name. */
export const HEADER_NAMES: readonly string[] = [
  'From',
  'Reply-To',
  'To',
  'Cc',
  'Subject',
  'Message-ID',
  'In-Reply-To',
  'References',
  'Precedence',
  'Auto-Submitted',
  'Return-Path',
  'X-Autoreply',
  ...LIST_HEADERS,
  KEY_HEADER,
];

const MOST_HEADER_LENGTH = 20_000;
const MOST_ADDRESSES = 100;
const MESSAGE_ID = /<[!-;=?-~]{1,250}>/g;

/** libmime finds and joins the encoded words. Their charset labels are as often wrong as a body's. */
class ForgivingMime extends Libmime {
  override decodeWord(charset: string, encoding: string, text: string): string {
    const bytes =
      encoding.toUpperCase() === 'B'
        ? Buffer.concat(text.split(/=+/).map((piece) => Buffer.from(piece, 'base64')))
        : decodeQuotedPrintable(text.replaceAll('_', '=20'));
    return decodeText(bytes, charset.split('*')[0]);
  }
}

const mime = new ForgivingMime();

/** The fields of a raw header block, or of a whole message. Bytes outside ASCII are decoded by guess. */
export function parseHeaderBlock(block: Uint8Array): HeaderField[] {
  const fields = mime.decodeHeaders(Buffer.from(block).toString('latin1'), { skipPrototypeKeys: true });
  return Object.entries(fields).flatMap(([name, values]) =>
    values.map((value) => ({ name, value: decodeText(Buffer.from(`${value} `, 'latin1')).trim() })),
  );
}

export function headerValue(fields: readonly HeaderField[], name: string): string | undefined {
  const found = fields.find((field) => field.name.toLowerCase() === name.toLowerCase());
  return found?.value.slice(0, MOST_HEADER_LENGTH).trim();
}

/** A subject, a name or a file's name as one line of safe text. */
export function decodeHeaderText(value: string, limit = 1000): string {
  return clippedLine(mime.decodeWords(value.slice(0, MOST_HEADER_LENGTH)), limit);
}

export function toAddress(name: string, address: string): MailAddress {
  const bare = oneLine(address).toLowerCase();
  const at = bare.lastIndexOf('@');
  const domain = bare.slice(at + 1);
  const ascii = at < 0 ? bare : `${bare.slice(0, at)}@${domainToASCII(domain) || domain}`;
  return { name: decodeHeaderText(name, 200), address: clip(ascii, 320) };
}

/** Names are decoded after the list is split, so nothing in a name can pass for an address. */
export function addressesIn(value: string | undefined): MailAddress[] {
  return parseAddresses(value, { flatten: true })
    .filter(({ address }) => address.includes('@'))
    .slice(0, MOST_ADDRESSES)
    .map(({ name, address }) => toAddress(name, address));
}

export function isAutomated(fields: readonly HeaderField[]): boolean {
  const value = (name: string): string | undefined => headerValue(fields, name);
  return (
    [...LIST_HEADERS, 'X-Autoreply'].some((name) => value(name) !== undefined) ||
    /^(?:bulk|list|junk|auto_reply)\b/i.test(value('Precedence') ?? '') ||
    !/^no\b/i.test(value('Auto-Submitted') ?? 'no') ||
    value('Return-Path') === '<>'
  );
}

/** A message with no readable sender is from the empty address. */
export function readEnvelope(fields: readonly HeaderField[]): Envelope {
  const people = (name: string): MailAddress[] => addressesIn(headerValue(fields, name));
  return {
    from: people('From')[0] ?? toAddress(headerValue(fields, 'From') ?? '', ''),
    replyTo: people('Reply-To'),
    to: people('To'),
    cc: people('Cc'),
    subject: decodeHeaderText(headerValue(fields, 'Subject') ?? ''),
    automated: isAutomated(fields),
  };
}

export function readThreading(fields: readonly HeaderField[]): Threading {
  const ids = (name: string): string[] => headerValue(fields, name)?.match(MESSAGE_ID) ?? [];
  return {
    messageId: ids('Message-ID')[0],
    references: [...new Set([...ids('References'), ...ids('In-Reply-To').slice(0, 1)])],
  };
}
