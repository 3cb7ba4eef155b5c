import { Activity, Check, ExternalLink, Pencil, Save, WandSparkles, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { ReviewCard } from '../../../core/api/review.ts';
import { t } from '../../../core/i18n/index.ts';
import type { MailDetail } from '../../../core/loops/inbox.ts';
import { useCommands, type Command } from '../../app/commands.ts';
import { go } from '../../app/navigation.ts';
import { openLink } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { CommandMenu } from '../../components/command-menu.tsx';
import { confirmDiscard, showDialog } from '../../components/dialogs.tsx';
import { Detail, Scroller } from '../../components/layout.tsx';
import { approve, reject, useReview } from '../../review/store.ts';
import { dotted, moment } from '../../words/format.ts';
import { webLink } from '../../words/web-link.ts';
import { ItemNotices } from '../../work/item.tsx';
import { DraftNotices, DraftPanel } from './draft-panel.tsx';
import { useLiveMail, type MailItem } from './mail.ts';
import { OriginalPanel } from './original.tsx';
import { RewriteDialog } from './rewrite.tsx';
import { useDraft, type Draft } from './use-draft.ts';
import { wrongCategoryCommand } from './wrong-category.tsx';

interface Props {
  readonly card: ReviewCard;
  readonly item: MailItem;
  readonly mail: MailDetail;
}

/** The message beside its draft, whether that is in the mailbox or still held for approval. */
export function DraftCard({ card, item, mail }: Props): ReactNode {
  const reading = useLiveMail(item);
  const draft = useDraft(card, item, reading);
  const editor = useRef<HTMLTextAreaElement>(null);
  const isDeciding = useReview(({ deciding }) => deciding.includes(card.id));
  const { stored, typing } = draft;
  const isEditable = stored !== undefined && !stored.isEditedElsewhere;
  const url = webLink(stored?.url ?? item.url);

  const { yes, no } = decisions(card, draft, url);
  const edit = { label: t('Edit the draft'), icon: Pencil, keys: 'e', run: () => editor.current?.focus() };
  const save = { label: t('Save'), icon: Save, keys: 'mod+s', run: () => void draft.save() };
  const rewrite = {
    label: t('Rewrite…'),
    icon: WandSparkles,
    keys: 'r',
    run: () =>
      showDialog(
        <RewriteDialog item={item} text={typing?.text ?? stored?.text ?? ''} onRewritten={draft.type} />,
      ),
  };
  const wrong = { ...wrongCategoryCommand(item, mail), keys: 'w' };
  const showRun = {
    label: t('Show the run'),
    icon: Activity,
    run: () => go({ screen: 'activity', id: item.run }),
  };
  useCommands([
    yes,
    no,
    isEditable && edit,
    isEditable && typing && save,
    isEditable && rewrite,
    wrong,
    showRun,
  ]);

  return (
    <Detail
      title={item.title}
      note={<span className="selectable">{dotted(mail.from.address, moment(mail.receivedAt))}</span>}
      actions={
        <>
          {no && <Button {...no} isDisabled={isDeciding} />}
          <Button {...yes} look={typing ? 'plain' : 'primary'} isPending={isDeciding} />
          <CommandMenu commands={[wrong, showRun]} />
        </>
      }
    >
      <Scroller label={t('Details')}>
        <div className="stack mail-review">
          <ItemNotices item={item} />
          <DraftNotices draft={draft} />
          <div className="mail-panes">
            <OriginalPanel item={item} mail={mail} reading={reading} />
            <DraftPanel
              mail={mail}
              draft={draft}
              reading={reading}
              editor={editor}
              save={save}
              rewrite={rewrite}
            />
          </div>
          <p className="muted small">
            {card.kind === 'held'
              ? t('Approving labels the message and puts this in Drafts in “{{account}}”. Nothing is sent.', {
                  account: mail.account,
                })
              : t(
                  'It is in Drafts in “{{account}}”, and stays there if you dismiss it. Only you can send it.',
                  { account: mail.account },
                )}
          </p>
        </div>
      </Scroller>
    </Detail>
  );
}

function decisions(
  { id, kind }: ReviewCard,
  draft: Draft,
  url: string | undefined,
): { yes: Command; no?: Command } {
  // Words that cannot be saved any more must not keep the owner from the mailbox.
  const afterSaving = (next: () => Promise<void>) => async () => {
    if (draft.stored?.isEditedElsewhere || (await draft.save())) await next();
  };
  const afterAsking = (next: () => Promise<void>) => () =>
    draft.typing
      ? confirmDiscard(() => {
          draft.revert();
          return next();
        })
      : next();

  if (kind === 'held') {
    return {
      yes: { label: t('Approve'), icon: Check, keys: 'mod+enter', run: afterSaving(() => approve(id)) },
      no: { label: t('Reject'), icon: X, keys: 'mod+backspace', run: afterAsking(() => reject(id)) },
    };
  }
  const dismiss = { label: t('Dismiss'), icon: Check, run: afterAsking(() => approve(id)) };
  if (!url) return { yes: { ...dismiss, keys: 'mod+enter' } };
  return {
    yes: {
      label: t('Open in mailbox'),
      icon: ExternalLink,
      keys: 'mod+enter',
      run: afterSaving(() => openLink(url)),
    },
    no: { ...dismiss, icon: X, keys: 'mod+backspace' },
  };
}
