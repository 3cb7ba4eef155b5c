import { z } from 'zod';
import { shortHash } from '../../../connectors/short-hash.ts';
import { DAY, instant } from '../../../core/basics.ts';
import type { MailHeader } from '../../../core/capabilities/mail.ts';
import { unlessGone } from '../../../core/problem.ts';
import { isExcluded, type Box } from './boundary.ts';

/** How far the first run looks back, and how far every later one looks behind where it has got to. */
const OVERLAP = 2 * DAY;

/** A message never changes, so it has one revision. */
export const REVISION = '1';

/** A message that a run has come across. `mark` stands for its time, sender and subject. */
const Met = z.object({ id: z.string(), at: z.number(), mark: z.string(), isItem: z.boolean() });
type Met = z.infer<typeof Met>;

/**
 * Whether a message in `met` is finished with is for the ledger to say, so one that failed, waited or was
 * cut off by a crash is listed again.
 */
const Position = z.object({ since: z.iso.datetime(), met: z.array(Met) });

export interface Unread {
  /** Oldest first, and none from an excluded sender. */
  readonly messages: readonly MailHeader[];
  readonly excluded: number;
  readonly more: number;
}

/** Short enough to type, where some services' ids run to 150 characters. */
export function keyOf(account: string, message: string): string {
  return `${account}/${shortHash(message)}`;
}

/** The unread mail that still needs work, up to the cap. What is not wanted is passed over for good. */
export async function readOn(
  box: Box,
  isWanted: (message: MailHeader) => boolean = () => true,
): Promise<Unread> {
  const { turn, account, mailbox, settings } = box;
  const note = `position/${account}`;
  const now = Date.now();
  const { since, met } = (await turn.recall(note, Position)) ?? { since: instant(now - OVERLAP), met: [] };
  const finished = await finishedAmong(box, met);
  const { messages, more } = await mailbox.unread({
    since,
    except: new Set(finished.map(({ id }) => id)),
    limit: settings.maxMessages,
  });

  const all = new Map(met.map((one) => [one.id, one]));
  const toDo: MailHeader[] = [];
  for (const message of messages) {
    const { id, receivedAt, from, subject } = message;
    const mark = shortHash(JSON.stringify([receivedAt, from.address, subject]));
    const twins = all.has(id) ? [] : finished.filter((one) => one.mark === mark && all.has(one.id));
    const former = await firstGone(box, twins);
    if (former) all.delete(former.id);
    const isItem = !former && !isExcluded(box, message) && isWanted(message);
    all.set(id, { id, at: Date.parse(receivedAt), mark, isItem });
    if (isItem) toDo.push(message);
  }

  // It never passes a message that is still to do, nor what the server's own clock has shown.
  const reached =
    messages.length > 0
      ? Math.min(...messages.map(({ receivedAt }) => Date.parse(receivedAt)))
      : met.reduce((newest, { at }) => Math.max(newest, at), 0);
  // A run that resumes is not shown what failed in it earlier, so it stays where it is.
  const next = Math.max(Date.parse(since), turn.finished ? 0 : Math.min(reached, now) - OVERLAP);
  await turn.remember(note, { since: instant(next), met: [...all.values()].filter(({ at }) => at >= next) });
  return { messages: toDo, excluded: messages.filter((message) => isExcluded(box, message)).length, more };
}

async function finishedAmong({ turn, account }: Box, met: readonly Met[]): Promise<Met[]> {
  const items = met
    .filter(({ isItem }) => isItem)
    .map(({ id }) => ({ key: keyOf(account, id), revision: REVISION }));
  const pending = new Set(await turn.job.host('items.pending', items));
  return met.filter(({ id }) => !pending.has(keyOf(account, id)));
}

/**
 * Mail gets a new id when it is moved back into the inbox, or when an IMAP server numbers its folder anew.
 * A message is an old one under a new id if one that looked the same has gone.
 */
async function firstGone({ mailbox }: Box, twins: readonly Met[]): Promise<Met | undefined> {
  for (const twin of twins) if (!(await unlessGone(mailbox.header(twin.id)))) return twin;
  return undefined;
}
