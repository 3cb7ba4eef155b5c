import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm, showDialog } from '../components/dialogs.tsx';
import type { ShownNote } from '../work/effect.tsx';
import { EditEffect } from './edit-effect.tsx';

interface Props extends ShownNote {
  readonly card: string;
  readonly effectKey: string;
}

/** For one note of a draft review that is still held. */
export function NoteActions({ card, effectKey, number, place, body }: Props): ReactNode {
  const edit = () =>
    showDialog(<EditEffect card={card} effectKey={effectKey} note={number} words={{ body }} />);
  const remove = () =>
    confirm({
      title: t('Remove this note?'),
      text: t('The rest of the review stays as it is.'),
      label: t('Remove'),
      run: () => api('review.edit', { id: card, key: effectKey, note: number, remove: true }),
    });
  return (
    <>
      <Button
        label={t('Edit the note on {{place}}', { place })}
        icon={Pencil}
        look="quiet"
        iconOnly
        run={edit}
      />
      <Button
        label={t('Remove the note on {{place}}', { place })}
        icon={Trash2}
        look="quiet"
        iconOnly
        run={remove}
      />
    </>
  );
}
