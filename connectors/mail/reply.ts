import MailComposer from 'nodemailer/lib/mail-composer';
import type { MailAddress } from '../../core/capabilities/mail.ts';
import type { EffectOf } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clippedLine, oneLine, stripControls } from '../../core/text/plain.ts';
import { shortHash } from '../short-hash.ts';
import { MOST_TEXT_LENGTH } from './body.ts';
import { KEY_HEADER, readEnvelope, readThreading, type HeaderField, type Threading } from './headers.ts';

const ONE_ADDRESS = /^[^\s\p{C}@<>(),;:"\\[\]]{1,64}@[a-z0-9.-]{1,255}$/iu;
const MOST_REFERENCES = 20;

/** Who a reply is from, and where in its thread it stands. */
export interface Standpoint {
  readonly from: MailAddress;
  readonly original: Threading;
}

export interface Reply extends Standpoint {
  readonly draft: Pick<EffectOf<'mail.draft'>, 'to' | 'subject' | 'body'>;
  /** The effect's key. */
  readonly key: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** For a reply to the message with these headers. Mail to an alias must not give the main address away. */
export function answering(
  fields: readonly HeaderField[],
  main: MailAddress,
  aliases: readonly MailAddress[],
): Standpoint {
  const { to, cc } = readEnvelope(fields);
  const wasWrittenTo = (own: MailAddress): boolean =>
    [...to, ...cc].some(({ address }) => address === own.address);
  return { from: [main, ...aliases].find(wasWrittenTo) ?? main, original: readThreading(fields) };
}

/** For a new version of the draft with these headers. What it answers may have been put away by now. */
export function replacing(fields: readonly HeaderField[]): Standpoint {
  const { references } = readThreading(fields);
  return {
    from: readEnvelope(fields).from,
    original: { messageId: references.at(-1), references: references.slice(0, -1) },
  };
}

/** What `KEY_HEADER` holds for an effect's key. It may be sent on, so it gives nothing away. */
export function keyMark(key: string): string {
  return shortHash(key, 40);
}

/** For the many services that search by Message-ID and by no header of ours. */
export function draftMessageId(key: string, from: MailAddress): string {
  return `<${keyMark(key)}@${from.address.split('@').at(-1)}>`;
}

/** A plain-text reply in its original's thread. No text given here can add a header or a recipient. */
export async function composeReply({ from, original, draft, key, headers }: Reply): Promise<Buffer> {
  const { to, subject, body } = checkDraft(draft);
  const ancestors = [...original.references, ...(original.messageId ? [original.messageId] : [])];
  const composer = new MailComposer({
    from: checked(from),
    to,
    subject,
    messageId: draftMessageId(key, from),
    inReplyTo: original.messageId,
    // Mail programs find a thread by its first message and its latest ones.
    references: ancestors.filter((_, at) => at === 0 || at > ancestors.length - MOST_REFERENCES),
    headers: { ...headers, [KEY_HEADER]: keyMark(key) },
    text: body,
    newline: 'windows',
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return composer.compile().build();
}

/** A draft as it may be stored, also by a service that takes no MIME. */
export function checkDraft(draft: Reply['draft']): Reply['draft'] {
  if (draft.body.length > MOST_TEXT_LENGTH) {
    fail('invalid', t('A draft can hold at most {{limit}} characters.', { limit: MOST_TEXT_LENGTH }), {
      fix: t('Shorten it, or finish it in your mail program.'),
    });
  }
  return {
    to: draft.to.map(checked),
    subject: clippedLine(draft.subject, 1000),
    body: stripControls(draft.body),
  };
}

function checked({ name, address }: MailAddress): MailAddress {
  if (ONE_ADDRESS.test(address)) return { name: oneLine(name), address };
  return fail(
    'invalid',
    t('No draft was written, because {{address}} is not a mail address.', {
      address: clippedLine(address, 80),
    }),
    { fix: t('Reply to this message in your mail program.') },
  );
}
