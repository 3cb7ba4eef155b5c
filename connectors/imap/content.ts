import type { MessageStructureObject } from 'imapflow';
import { instant } from '../../core/basics.ts';
import type { MailBody, MailHeader } from '../../core/capabilities/mail.ts';
import { MOST_PART_BYTES, readBody, undoTransferEncoding, type Part } from '../mail/body.ts';
import { readEnvelope, readThreading } from '../mail/headers.ts';
import { shortHash } from '../short-hash.ts';
import type { Stored } from './folder.ts';
import { messageGone } from './problems.ts';
import type { Visit } from './session.ts';

/** A line of base64 is 78 bytes long and carries 57. */
const BASE64_YIELD = 57 / 78;

export function fingerprint(value: unknown): string {
  return shortHash(JSON.stringify(value), 24);
}

export function headerOf(visit: Visit, message: Stored): MailHeader {
  const { messageId, references } = readThreading(message.fields);
  return {
    id: message.id,
    thread: fingerprint(references[0] ?? messageId ?? message.id),
    receivedAt: instant(message.receivedAt),
    ...readEnvelope(message.fields),
    url: webAddress(visit, message),
  };
}

/** IMAP has no links, but Gmail's web app knows a message by the same number, in hexadecimal. */
export function webAddress({ address }: Visit, { gmailId = '' }: Stored): string | undefined {
  if (!/^\d+$/.test(gmailId)) return undefined;
  return `https://mail.google.com/mail/?authuser=${encodeURIComponent(address)}#all/${BigInt(gmailId).toString(16)}`;
}

/** Of a message in the open folder. It asks for the structure first, and then only for the text parts. */
export async function bodyOf({ imap }: Visit, { uid }: Stored): Promise<MailBody> {
  async function load({ part: key = '1', encoding }: MessageStructureObject): Promise<Uint8Array> {
    const bodyParts = [{ key, start: 0, maxLength: MOST_PART_BYTES }];
    const answer = await imap.fetchOne(`${uid}`, { uid: true, bodyParts }, { uid: true });
    if (!answer) return messageGone();
    return undoTransferEncoding(answer.bodyParts?.get(key) ?? new Uint8Array(), encoding);
  }

  const toPart = (node: MessageStructureObject): Part => ({
    type: node.type.toLowerCase(),
    parameters: node.parameters,
    filename: node.dispositionParameters?.filename ?? node.parameters?.name,
    attached: node.disposition === 'attachment',
    bytes: Math.round((node.size ?? 0) * (node.encoding === 'base64' ? BASE64_YIELD : 1)),
    parts: node.childNodes?.map(toPart),
    load: () => load(node),
  });

  const answer = await imap.fetchOne(`${uid}`, { uid: true, bodyStructure: true }, { uid: true });
  return answer && answer.bodyStructure ? readBody(toPart(answer.bodyStructure)) : messageGone();
}
