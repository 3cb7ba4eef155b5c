import { createContext, useContext, type ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { create } from 'zustand';
import { t } from '../../core/i18n/index.ts';
import { Button } from './button.tsx';

// Dialogs belong to the window and not to a screen, so no live update or navigation can take one away.
const useDialogs = create<{ open: readonly { id: number; content: ReactNode }[] }>(() => ({ open: [] }));
const Close = createContext(() => {});
let lastId = 0;

export function showDialog(content: ReactNode): void {
  useDialogs.setState(({ open }) => ({ open: [...open, { id: ++lastId, content }] }));
}

/** Closes the dialog that the caller is in. */
export function useClose(): () => void {
  return useContext(Close);
}

export function Dialogs(): ReactNode {
  const close = (gone: number) =>
    useDialogs.setState(({ open }) => ({ open: open.filter(({ id }) => id !== gone) }));
  return useDialogs().open.map(({ id, content }) => (
    <Close key={id} value={() => close(id)}>
      {content}
    </Close>
  ));
}

interface DialogProps {
  readonly title: string;
  readonly lead?: ReactNode;
  readonly size?: 'small' | 'medium' | 'large';
  /** Escape then asks before it throws the typing away. */
  readonly isDirty?: boolean;
  readonly children: ReactNode;
}

export function Dialog({ title, lead, size = 'medium', isDirty, children }: DialogProps): ReactNode {
  const close = useClose();

  const leave = () => (isDirty ? confirmDiscard(close) : close());

  return (
    <ModalOverlay className="overlay" isOpen onOpenChange={leave}>
      <Modal className="modal" data-size={size}>
        <AriaDialog className="dialog">
          <div className="dialog-header">
            {lead}
            <Heading slot="title">{title}</Heading>
          </div>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

export function CancelButton({ autoFocus }: { autoFocus?: boolean }): ReactNode {
  return <Button label={t('Cancel')} run={useClose()} autoFocus={autoFocus} />;
}

interface Question {
  readonly title: string;
  readonly text: string;
  readonly label: string;
  run(): unknown;
}

/** Asks before something that cannot be undone. */
export function confirm(question: Question): void {
  showDialog(<Confirmation {...question} />);
}

export function confirmDiscard(run: () => unknown): void {
  confirm({
    title: t('Discard your changes?'),
    text: t('What you typed has not been saved.'),
    label: t('Discard'),
    run,
  });
}

function Confirmation({ title, text, label, run }: Question): ReactNode {
  const close = useClose();
  async function agree(): Promise<void> {
    await run();
    close();
  }
  return (
    <Dialog title={title} size="small">
      <p className="dialog-body muted">{text}</p>
      <div className="dialog-footer">
        <CancelButton autoFocus />
        <Button label={label} look="danger" run={agree} />
      </div>
    </Dialog>
  );
}

/** The usual foot of a form in a dialog. */
export function SubmitButtons({ label, isPending }: { label: string; isPending?: boolean }): ReactNode {
  return (
    <>
      <CancelButton />
      <Button label={label} look="primary" type="submit" isPending={isPending} />
    </>
  );
}
