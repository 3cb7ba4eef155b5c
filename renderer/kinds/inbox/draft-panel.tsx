import { PenLine } from 'lucide-react';
import type { ReactNode, RefObject } from 'react';
import { t } from '../../../core/i18n/index.ts';
import type { MailDetail } from '../../../core/loops/inbox.ts';
import { keysOf } from '../../app/keys.ts';
import type { Command } from '../../app/commands.ts';
import { Button } from '../../components/button.tsx';
import { CopyButton } from '../../components/copy-button.tsx';
import { Notice, ProblemNotice, Working } from '../../components/notice.tsx';
import { listed } from '../../words/format.ts';
import type { Reading } from './mail.ts';
import type { Draft } from './use-draft.ts';

interface Props {
  readonly mail: MailDetail;
  readonly draft: Draft;
  readonly reading: Reading;
  readonly editor: RefObject<HTMLTextAreaElement | null>;
  readonly save: Command;
  readonly rewrite: Command;
}

export function DraftPanel({ mail, draft, reading, editor, save, rewrite }: Props): ReactNode {
  const { stored, typing, isSaving } = draft;
  const isLocked = Boolean(stored?.isEditedElsewhere);
  const to = t('Draft to {{people}}', { people: listed((mail.replyTo ?? []).map(({ address }) => address)) });
  const lockedTitle = typing ? t('What you typed here') : t('In your mailbox now');
  const isOvertaken = stored && typing && typing.version !== stored.version && !isSaving;

  return (
    <section className="panel mail-pane" aria-label={t('The draft')}>
      <div className="panel-header">
        <PenLine />
        <span className="grow clip strong" title={isLocked ? undefined : to}>
          {isLocked ? lockedTitle : to}
        </span>
      </div>
      {stored && (typing || !isLocked) && (
        <textarea
          ref={editor}
          className="mail-editor"
          aria-label={t('Text of the draft')}
          dir="auto"
          value={typing?.text ?? stored.text}
          readOnly={isLocked}
          onChange={({ target }) => draft.type(target.value)}
          onKeyDown={(event) => {
            const keys = keysOf(event.nativeEvent);
            if (keys === 'escape') document.querySelector<HTMLElement>('.select-list')?.focus();
            else if (keys === 'mod+s' || keys === 'mod+enter') void draft.save();
            else return;
            event.preventDefault();
          }}
        />
      )}
      {stored && (isOvertaken || isLocked) && (
        <div className="panel-body">
          {typing && <p className="muted small">{t('In your mailbox now')}</p>}
          <p className="plain-text selectable mail-text" dir="auto">
            {stored.text}
          </p>
        </div>
      )}
      {!stored && (
        <div className="panel-body">
          {reading.problem || reading.data ? (
            <p className="muted">{t('The draft cannot be read just now.')}</p>
          ) : (
            <Working text={t('Reading it from your mailbox…')} />
          )}
        </div>
      )}
      {stored && (typing || !isLocked) && (
        <div className="mail-tools">
          {isLocked && typing ? (
            <CopyButton label={t('Copy my text')} text={typing.text} look="quiet" />
          ) : (
            <Button {...rewrite} look="quiet" isDisabled={isSaving} />
          )}
          <span className="grow" />
          {typing && <Button label={t('Discard')} look="quiet" run={draft.revert} isDisabled={isSaving} />}
          {!isLocked && (
            <Button
              {...save}
              icon={undefined}
              look={typing ? 'primary' : 'plain'}
              isDisabled={!typing}
              isPending={isSaving}
            />
          )}
        </div>
      )}
    </section>
  );
}

export function DraftNotices({ draft: { stored, typing, problem } }: { draft: Draft }): ReactNode {
  if (!stored?.isEditedElsewhere) return <ProblemNotice problem={problem} />;
  return (
    <Notice
      tone="attention"
      text={t('You changed this draft in your mailbox, so Loop X leaves it alone.')}
      detail={
        typing
          ? t('What you typed here was not saved. Copy it, and finish the draft there.')
          : t('Finish it there.')
      }
    />
  );
}
