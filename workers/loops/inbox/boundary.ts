import type { Mailbox, MailBody, MailHeader, MailThread } from '../../../core/capabilities/mail.ts';
import { t } from '../../../core/i18n/index.ts';
import { isFromAnyOf, matchesSender, mentionsSender } from '../../../core/loops/inbox-senders.ts';
import { InboxSettings } from '../../../core/loops/inbox-settings.ts';
import { fail, toProblem } from '../../../core/problem.ts';
import { clip, clippedLine, stripControls } from '../../../core/text/plain.ts';
import type { Turn } from '../../runtime/loop.ts';

// The only way from a message's body into a prompt is `showToModel`.

const LONGEST_SUBJECT = 300;
const MOST_ATTACHMENTS = 10;

/** How mail programs begin the older mail that they put below a reply. */
const HISTORY_BEGINS =
  /^\s*(?:-{2,}\s*[^\s-].*--\s*$|_{10,}|\**(?:from|von|de|da|van|от|发件人|寄件者|差出人|보낸 사람)\**\s*[:：])|(?:wrote|schrieb.{0,1000}|écrit|escribió|scritto|写道|寫道)\s*[:：]\s*$/i;

/** One mailbox, with the owner's rules for it. */
export interface Box {
  readonly turn: Turn;
  readonly account: string;
  readonly mailbox: Mailbox;
  readonly settings: InboxSettings;
  /** The owner's own addresses. */
  readonly owner: readonly string[];
}

export async function openBox(turn: Turn, account: string, settings: InboxSettings): Promise<Box> {
  const mailbox = await turn.job.capability(account, 'mail');
  return { turn, account, mailbox, settings, owner: await mailbox.addresses() };
}

/** For a reader that is no inbox loop, and keeps to what any of them excludes. */
export async function borrowBox(turn: Turn, account: string): Promise<Box> {
  const exclude = await turn.job.host('mail.excluded', {});
  return openBox(turn, account, { ...InboxSettings.parse({}), exclude });
}

export function isExcluded({ settings }: Box, message: MailHeader): boolean {
  return isFromAnyOf(settings.exclude, message);
}

/** The message as a model may read it. Other recipients are not named, as one of them may be excluded. */
export async function showToModel(
  box: Box,
  message: MailHeader,
  { limit, thread }: { limit: number; thread?: MailThread },
): Promise<string> {
  const { mailbox, owner, settings } = box;
  if (isExcluded(box, message)) fail('refused', t('The sender is excluded, so no model may see this mail.'));
  const { text, attachments } = await bodyOf(box, message);
  const lines = beforeExcluded(settings.exclude, stripControls(text).split('\n'));
  const ownLines = withoutHistory(lines);
  // A thread costs a dozen IMAP commands, and most mail has nothing that it could take away.
  const needsThread =
    settings.exclude.length > 0 && (ownLines.length < lines.length || attachments.length > 0);
  const others = needsThread ? (thread ?? (await mailbox.thread(message))).messages : [];
  const mayQuoteExcluded = others.some((other) => isExcluded(box, other));
  const isOwn = ({ address }: MailHeader['from']): boolean => matchesSender(owner, address);

  return JSON.stringify({
    from: { name: headerLine(message.from.name), address: message.from.address },
    isFromOwner: isOwn(message.from),
    isAddressedToOwner: message.to.some(isOwn),
    recipients: message.to.length + message.cc.length,
    isAutomated: message.automated,
    receivedAt: message.receivedAt,
    subject: headerLine(message.subject),
    attachments: mayQuoteExcluded
      ? []
      : attachments.slice(0, MOST_ATTACHMENTS).map(({ name }) => headerLine(name)),
    text: clip((mayQuoteExcluded ? ownLines : lines).join('\n').trim(), limit),
  });
}

/** A header's text, fit for a title or a digest. */
export function headerLine(text: string): string {
  return clippedLine(text, LONGEST_SUBJECT);
}

/** A server error is waited out, unless it is only about this body: the whole mailbox would wait for ever. */
async function bodyOf({ mailbox, account }: Box, { id }: MailHeader): Promise<MailBody> {
  try {
    return await mailbox.body(id);
  } catch (error) {
    if (toProblem(error).kind !== 'unavailable') throw error;
    await mailbox.header(id);
    return fail('bad-answer', t('The mail server cannot give the text of one message.'), { account });
  }
}

/** A forward or a quote names its writer first, so all from that name onward is left out. */
function beforeExcluded(rules: readonly string[], lines: readonly string[]): readonly string[] {
  const at = rules.length > 0 ? lines.findIndex((line) => mentionsSender(rules, line)) : -1;
  if (at < 0) return lines;
  // A long “On Monday, Name <address> wrote:” is wrapped after the name.
  const isWrapped = /^[>\s]*<?\S+@\S+>/.test(lines[at] ?? '');
  return lines.slice(0, isWrapped ? Math.max(0, at - 1) : at);
}

function withoutHistory(lines: readonly string[]): readonly string[] {
  const at = lines.findIndex((line) => HISTORY_BEGINS.test(line.slice(0, 500)));
  return (at < 0 ? lines : lines.slice(0, at)).filter((line) => !/^\s*>/.test(line));
}
