import { Check, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EditedLoop, OfferView } from '../../core/api/assistant.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { showRun } from '../activity/store.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Fold } from '../components/layout.tsx';
import { ProblemNotice } from '../components/notice.tsx';
import { useLoopKinds } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { showProposedLoop } from '../loops/loop-editor.tsx';
import { PermissionsCard } from '../loops/permissions-card.tsx';

const STATES = {
  open: { tone: 'attention', label: phrase('Waits for you to confirm') },
  confirmed: { tone: 'good', label: phrase('Confirmed') },
  dismissed: { tone: 'skipped', label: phrase('Dismissed') },
} as const;

/** Nothing that it would do is folded or cut, and Confirm comes after all of it. */
export function Card({ card }: { card: OfferView }): ReactNode {
  const { state, title, note, facts, permissions, run, loop } = card;
  const { tone, label } = STATES[state];
  return (
    <section className="panel offer" data-state={state} aria-label={title}>
      <div className="panel-header">
        <Glyph tone={tone} />
        <h3 className="grow">{title}</h3>
        <span className="muted small">{t(label)}</span>
        {run && <Button label={t('Show the run')} look="quiet" run={() => showRun(run)} />}
        {loop && state === 'confirmed' && (
          <Button label={t('Open loop')} look="quiet" run={() => go({ screen: 'loops', id: loop.id })} />
        )}
      </div>
      <div className="panel-body">
        <dl className="facts">
          {facts.map((fact, index) => (
            <div key={index}>
              <dt>{fact.label}</dt>
              <dd className={`selectable pre-wrap ${fact.isCode ? 'mono' : ''}`}>{fact.value}</dd>
            </div>
          ))}
        </dl>
        {permissions && state === 'open' && (
          <>
            <PermissionsCard {...permissions} cannot={[]} protections={[]} />
            <Fold summary={t('What it cannot do')}>
              <PermissionsCard {...permissions} can={[]} asksFirst={[]} />
            </Fold>
          </>
        )}
        {state === 'open' && <Decision card={card} note={note} />}
      </div>
    </section>
  );
}

function Decision({
  card: { id, loop, instructions },
  note,
}: {
  card: OfferView;
  note: string | undefined;
}): ReactNode {
  const kind = useLoopKinds().data?.find((each) => each.kind === loop?.kind);
  const deciding = useTask<OfferView>();
  async function add(edited: EditedLoop): Promise<EditedLoop> {
    await api('assistant.confirm', { id, edited });
    return edited;
  }
  return (
    <>
      <ProblemNotice problem={deciding.problem} />
      <div className="cluster decision">
        <span className="grow muted small">{note}</span>
        <Button
          label={t('Dismiss')}
          look="quiet"
          run={() => deciding.run(() => api('assistant.dismiss', { id }))}
        />
        {kind && loop && (
          <Button
            label={t('Open in the form')}
            icon={Pencil}
            run={() => showProposedLoop(kind, { loop, instructions, add })}
          />
        )}
        <Button
          label={t('Confirm')}
          icon={Check}
          look="primary"
          run={() => deciding.run(() => api('assistant.confirm', { id }))}
        />
      </div>
    </>
  );
}
