import type { ItemView } from '../../../core/api/runs.ts';
import type { MailDraft } from '../../../core/capabilities/mail.ts';
import type { Proposal } from '../../../core/effects.ts';
import { t } from '../../../core/i18n/index.ts';
import { inboxActions, mailOf, type LiveDraft, type MailDetail } from '../../../core/loops/inbox.ts';
import { categoriesOf, categoryNamed, InboxSettings } from '../../../core/loops/inbox-settings.ts';
import { fail, ProblemError, unlessGone } from '../../../core/problem.ts';
import { serve } from '../../../core/protocol/rpc.ts';
import { stripControls } from '../../../core/text/plain.ts';
import type { Actions } from '../../runtime/actions.ts';
import { openBox } from './boundary.ts';
import { teach } from './corrections.ts';
import { currentDraft, lastWritten } from './drafts.ts';
import { replySubject } from './reply-rules.ts';
import { writeReply } from './reply.ts';
import { labelProposal } from './triage.ts';

export const actions: Actions = ({ turn, subject }) => {
  const { item, desk } = subject();
  const mail = mailOf(item) ?? fail('invalid', t('That item is not a triaged message.'));
  const settings = InboxSettings.parse(turn.loop.settings);
  const open = () => openBox(turn, mail.account, settings);
  // New writes take the place of the item's earlier ones, so the detail carries the draft's id on.
  const amend = (detail: MailDetail, proposals: Proposal[], summary?: string): Promise<ItemView> =>
    turn.job.host('item.amend', { detail: { ...detail, draft: lastWritten(item) }, proposals, summary });

  return serve(inboxActions, {
    async read() {
      const box = await open();
      const body = await unlessGone(box.mailbox.body(mail.message));
      const draft = await currentDraft(box, item);
      return {
        original: body && {
          text: stripControls(body.text),
          attachments: body.attachments.map(({ name, bytes }) => ({ name: stripControls(name), bytes })),
        },
        draft: draft && liveDraft(item, draft),
      };
    },

    async save({ text, version }) {
      const box = await open();
      const draft = await currentDraft(box, item);
      if (!draft || !mail.replyTo)
        fail('not-found', t('The draft has been sent or deleted, so nothing was saved.'));
      // Even knowingly it cannot be replaced: the edit may be a recipient or an attachment.
      if (liveDraft(item, draft).isEditedElsewhere) {
        fail('conflict', t('The draft has been changed in your mailbox, so nothing was saved.'), {
          fix: t('Finish it there.'),
        });
      }
      if (draft.version !== version) {
        fail('conflict', t('The draft has been saved from somewhere else, so nothing was saved.'), {
          fix: t('Look at the newer one, then save again.'),
        });
      }
      // Over IMAP a message that has been archived is gone, while its draft still waits.
      const original = await unlessGone(box.mailbox.header(mail.message));
      const effect = {
        kind: 'mail.draft' as const,
        message: mail.message,
        to: mail.replyTo,
        subject: replySubject(original ?? { subject: item.title }),
        body: text,
        replaces: { id: draft.id, version },
      };
      const saved = await amend(mail, [{ role: 'draft', account: mail.account, effect }]);
      requireWritten(saved);
      const stored = await currentDraft(box, saved);
      return stored ? liveDraft(saved, stored) : fail('not-found', t('The draft has been sent or deleted.'));
    },

    async rewrite(rewrite) {
      const box = await open();
      const message = await box.mailbox.header(mail.message);
      return {
        text: await writeReply(box, desk, { message, thread: await box.mailbox.thread(message), rewrite }),
      };
    },

    async correct({ category: typed }) {
      const categories = categoriesOf(settings);
      const category =
        categoryNamed(categories, typed) ??
        fail('invalid', t('There is no category named “{{name}}”.', { name: typed }), {
          fix: t('Choose one of these: {{names}}.', { names: categories.map(({ name }) => name).join(', ') }),
          path: 'category',
        });
      await teach(turn, mail.account, { from: mail.from.address, subject: item.title, category });
      const corrected: MailDetail = { ...mail, category, decidedBy: 'owner' };
      // The lesson stands even when the message has been put away, and can take no label.
      const isThere = await unlessGone((await open()).mailbox.header(mail.message));
      const summary = t('You sorted it as {{category}}.', { category });
      const amended = await amend(corrected, isThere ? [labelProposal(corrected)] : [], summary);
      if (isThere) requireWritten(amended);
    },
  });
};

function liveDraft(item: ItemView, { id, text, version, url }: MailDraft): LiveDraft {
  const written = lastWritten(item);
  const isEditedElsewhere = id !== written?.id || version !== written.version;
  return { text: stripControls(text).trimEnd(), version, url, isEditedElsewhere };
}

function requireWritten({ effects }: ItemView): void {
  const open = effects.find(({ status }) => status !== 'done' && status !== 'held');
  if (!open) return;
  throw new ProblemError(
    open.problem ?? { kind: 'unconfirmed', message: t('Not delivered yet. Loop X keeps trying.') },
  );
}
