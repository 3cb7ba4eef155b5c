import { z } from 'zod';
import type { MailHeader } from '../../../../core/capabilities/mail.ts';
import { t } from '../../../../core/i18n/index.ts';
import { matchesSender } from '../../../../core/loops/inbox-senders.ts';
import { unlessGone } from '../../../../core/problem.ts';
import type { Item } from '../../../../core/runs.ts';
import { whyTakenCareOf } from '../../../runtime/mail-thread.ts';
import { borrowBox, headerLine, showToModel, type Box } from '../../inbox/boundary.ts';
import { keyOf, readOn, REVISION } from '../../inbox/position.ts';
import { recipientsOf, replySubject, whyNoReader } from '../../inbox/reply-rules.ts';
import { hasWantedTitle, type Reader, type Scene, type Sighting } from '../subject.ts';

const LONGEST_MESSAGE = 20_000;
const Shown = z.object({ text: z.string() });

/** Mail is read through the inbox's own boundary, with every inbox loop's exclusions. */
export const readMail: Reader = async (scene, account) => {
  const { turn, settings } = scene;
  const box = await borrowBox(turn, account);
  const { messages, excluded } = await readOn(
    box,
    ({ from, subject }) =>
      (settings.senders.length === 0 || matchesSender(settings.senders, from.address)) &&
      hasWantedTitle(settings, headerLine(subject)),
  );
  if (excluded > 0) turn.record({ type: 'withheld', what: account, why: t('The sender is excluded.') });
  return messages.map((message) => {
    const item = {
      key: keyOf(account, message.id),
      revision: REVISION,
      reference: headerLine(message.from.address),
      title: headerLine(message.subject),
      url: message.url,
      confidential: false,
    };
    return { item, open: () => open(scene, box, message, item) };
  });
};

async function open(
  { settings }: Scene,
  box: Box,
  message: MailHeader,
  item: Item,
): ReturnType<Sighting['open']> {
  const { account, mailbox, owner } = box;
  const text = await unlessGone(showToModel(box, message, { limit: LONGEST_MESSAGE }));
  if (!text) return { skip: t('The message has been moved or deleted in the meantime.') };
  const wantsReply =
    settings.draftReply &&
    !whyNoReader(box, message) &&
    !whyTakenCareOf(owner, message, await mailbox.thread(message));
  return {
    item,
    text,
    isPrivate: true,
    unquotable: Shown.parse(JSON.parse(text)).text,
    destination: {
      kind: 'mail',
      account,
      message: message.id,
      reply: wantsReply ? { to: recipientsOf(box, message), subject: replySubject(message) } : undefined,
      precondition: { kind: 'mail-unchanged', account, message: message.id, unanswered: wantsReply },
    },
  };
}
