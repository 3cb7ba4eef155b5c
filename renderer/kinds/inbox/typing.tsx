import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../../../core/i18n/index.ts';
import { api, onEvent } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { CopyButton } from '../../components/copy-button.tsx';
import { Dialog, showDialog, useClose } from '../../components/dialogs.tsx';

export interface Typing {
  readonly text: string;
  /** The draft's version when the typing began. */
  readonly version: string;
}

/** Unsaved words by card. They outlast moving to another card or screen, and any live update. */
export const useTyping = create<Partial<Record<string, Typing>>>(() => ({}));

export function setTyping(card: string, typing: Typing | undefined): void {
  useTyping.setState({ [card]: typing });
}

// A card can leave by itself, when its draft is sent from the mailbox. What was typed must not go with it.
onEvent((event) => {
  const isTyping = Object.values(useTyping.getState()).some(Boolean);
  if (isTyping && event.type === 'changed' && event.topics.includes('review'))
    void rescue().catch(() => undefined);
});

async function rescue(): Promise<void> {
  const cards = await api('review.list', {});
  for (const [id, typing] of Object.entries(useTyping.getState())) {
    if (!typing || cards.some((card) => card.id === id)) continue;
    setTyping(id, undefined);
    showDialog(<Rescued text={typing.text} />);
  }
}

function Rescued({ text }: { text: string }): ReactNode {
  return (
    <Dialog title={t('The draft has left Review')} isDirty>
      <div className="dialog-body stack">
        <p className="muted">
          {t('It was sent, deleted or decided somewhere else. This is what you had typed and not saved.')}
        </p>
        <p className="panel panel-body plain-text selectable">{text}</p>
      </div>
      <div className="dialog-footer">
        <Button label={t('Close')} run={useClose()} />
        <CopyButton label={t('Copy my text')} text={text} look="primary" />
      </div>
    </Dialog>
  );
}
