import { MINUTE } from '../../../core/basics.ts';
import type { MailHeader, MailThread } from '../../../core/capabilities/mail.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import { LONGEST_DRAFT } from '../../../core/loops/inbox.ts';
import { fail, unlessGone } from '../../../core/problem.ts';
import { stripControls } from '../../../core/text/plain.ts';
import type { Desk } from '../../runtime/loop.ts';
import type { PromptPart } from '../../runtime/prompt.ts';
import { ReplyAnswer } from './answers.ts';
import { isExcluded, showToModel, type Box } from './boundary.ts';
import instructions from './reply.md?raw';

const MOST_OTHERS = 8;
const LONGEST_MESSAGE = 20_000;
const LONGEST_OTHER = 4000;
const TIME_ALLOWED = 5 * MINUTE;
/** A line this long that the thread has too was copied, not written. */
const COPIED_LINE = 60;

interface Request {
  readonly message: MailHeader;
  readonly thread: MailThread;
  /** The draft so far, and what the owner wants changed. */
  readonly rewrite?: { readonly text: string; readonly instruction: string };
}

/** One call, which sees this thread and nothing else. */
export async function writeReply(
  box: Box,
  desk: Desk,
  { message, thread, rewrite }: Request,
): Promise<string> {
  const mail = await threadParts(box, desk, message, thread);
  const { reply } = await desk.ask({
    purpose: rewrite ? t('Rewrite a draft') : t('Draft a reply'),
    access: { mode: 'sealed' },
    isPrivate: true,
    instructions: rewrite
      ? `${instructions}\n## Rewriting\n\nRewrite the part named \`draft\`. The owner asks:\n\n${rewrite.instruction}`
      : instructions,
    parts: rewrite ? [...mail, { what: phrase('draft'), text: rewrite.text }] : mail,
    answer: ReplyAnswer,
    timeoutMs: TIME_ALLOWED,
  });
  const text = withoutCopies(stripControls(reply), mail, rewrite?.text ?? '');
  if (text === '' || text.length > LONGEST_DRAFT) fail('bad-answer', t('The model wrote no usable reply.'));
  return text;
}

async function threadParts(
  box: Box,
  desk: Desk,
  message: MailHeader,
  thread: MailThread,
): Promise<PromptPart[]> {
  const others = thread.messages.filter(({ id }) => id !== message.id);
  const allowed = others.filter((other) => !isExcluded(box, other));
  if (allowed.length < others.length)
    desk.record({ type: 'withheld', what: t('Part of a thread'), why: t('The sender is excluded.') });

  const text = await showToModel(box, message, { limit: LONGEST_MESSAGE, thread });
  const parts = [{ at: message.receivedAt, what: phrase('message to answer'), text }];
  for (const other of allowed.slice(-MOST_OTHERS)) {
    const shown = await unlessGone(showToModel(box, other, { limit: LONGEST_OTHER, thread }));
    if (shown) parts.push({ at: other.receivedAt, what: phrase('message in the thread'), text: shown });
  }
  return parts.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** A draft is kept in the ledger and mail is not, so what the model quoted or copied is taken out. */
function withoutCopies(reply: string, mail: readonly PromptPart[], ownWords: string): string {
  const isCopy = (line: string): boolean =>
    line.startsWith('>') ||
    (line.length >= COPIED_LINE &&
      mail.some(({ text }) => text.includes(line) || text.includes(JSON.stringify(line).slice(1, -1))));
  return reply
    .split('\n')
    .filter((line) => !isCopy(line.trim()) || ownWords.includes(line))
    .join('\n')
    .trim();
}
