import type { ReactNode } from 'react';
import type { MoveItem, MovePreview } from '../../core/api/moving-in.ts';
import { t } from '../../core/i18n/index.ts';
import { CopyButton } from '../components/copy-button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { Notice } from '../components/notice.tsx';
import type { Tone } from '../words/states.ts';

export function Warnings({ warnings }: Pick<MovePreview, 'warnings'>): ReactNode {
  return warnings.map(({ message, fix, command }) => (
    <div key={message} className="stack tight">
      <Notice tone="attention" text={message} detail={fix}>
        {command && <CopyButton label={t('Copy')} text={command} />}
      </Notice>
      {command && <code className="pre-wrap selectable">{command}</code>}
    </div>
  ));
}

export function Items({ items }: Pick<MovePreview, 'items'>): ReactNode {
  const having = (outcome: MoveItem['outcome']) => items.filter((item) => item.outcome === outcome);
  return (
    <>
      <Group title={t('Moves in')} tone="good" rows={having('added')} />
      <Group title={t('Already here')} tone="skipped" rows={having('present')} />
      <Group title={t('Cannot be carried over')} tone="skipped" rows={having('left-out')} />
    </>
  );
}

export function SignIns({ signIns }: Pick<MovePreview, 'signIns'>): ReactNode {
  const rows = signIns.map(({ name, how }) => ({ name, notes: [how], commands: [] }));
  return <Group title={t('Needs signing in again')} tone="attention" rows={rows} />;
}

function Group({
  title,
  tone,
  rows,
}: {
  title: string;
  tone: Tone;
  rows: Omit<MoveItem, 'outcome'>[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="findings selectable">
        {rows.map(({ name, becomes, notes, commands }, index) => (
          <li key={index}>
            <Glyph tone={tone} />
            <div className="grow">
              <p>{becomes ? `${name} → ${becomes}` : name}</p>
              <p className="muted small pre-wrap">{notes.join('\n')}</p>
              <p className="mono small pre-wrap">{commands.join('\n')}</p>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
