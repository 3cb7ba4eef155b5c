import { Activity, Check, Pencil, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewCard } from '../../core/api/review.ts';
import type { EffectView } from '../../core/api/runs.ts';
import { t } from '../../core/i18n/index.ts';
import { askingOf, OFFER_LABELS } from '../../core/loops/follow-up.ts';
import { useCommands, type Command } from '../app/commands.ts';
import { go } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { confirm, showDialog } from '../components/dialogs.tsx';
import { Chip, Detail, Scroller, Section } from '../components/layout.tsx';
import { Link } from '../components/link.tsx';
import { useLoopTitle } from '../data/queries.ts';
import { dotted, moment } from '../words/format.ts';
import { EffectCard } from '../work/effect.tsx';
import { EvidenceView } from '../work/evidence.tsx';
import { ItemNotices } from '../work/item.tsx';
import { EditEffect } from './edit-effect.tsx';
import { NoteActions } from './note-actions.tsx';
import { approve, reject, useReview } from './store.ts';

/** `children` take the place of the card's own words. */
export function CardDetail({ card, children }: { card: ReviewCard; children?: ReactNode }): ReactNode {
  const { id, item, loop, run, effects } = card;
  const isDeciding = useReview(({ deciding }) => deciding.includes(id));
  const loopTitle = useLoopTitle();
  const { yes, no } = decisions(card);
  const edits = effects.map((view) => editCommand(id, view));
  const firstEdit = edits.find(Boolean);
  const showRun = run
    ? { label: t('Show the run'), icon: Activity, run: () => go({ screen: 'activity', id: run }) }
    : undefined;
  useCommands([yes, no, firstEdit && { ...firstEdit, keys: 'e' }, showRun]);

  // An escalation's diff is background: approving it sends the comment, and no code.
  const isChange = card.kind === 'change' || effects.some(({ effect }) => effect.kind === 'branch.push');
  const evidence = item?.evidence && <EvidenceView evidence={item.evidence} />;

  return (
    <Detail
      title={item?.title ?? card.title}
      note={
        <>
          {item && <Link url={item.url}>{item.reference}</Link>}
          <span>{dotted(loop && loopTitle(loop), moment(card.createdAt))}</span>
          {item?.confidential && <Chip>{t('Confidential')}</Chip>}
        </>
      }
      actions={
        <>
          {no && <Button {...no} isDisabled={isDeciding} />}
          <Button {...yes} look="primary" isPending={isDeciding} />
        </>
      }
    >
      <Scroller label={t('Details')}>
        {children ?? (
          <div className="stack tight selectable">
            {item?.summary && <p className="lede">{item.summary}</p>}
            {card.reason !== item?.summary &&
              !item?.holds.some(({ message }) => card.reason.includes(message)) && (
                <p className="muted">{card.reason}</p>
              )}
            {item && <ItemNotices item={item} />}
          </div>
        )}
        {isChange && evidence}
        {effects.length > 0 && (
          <Section title={no ? t('What goes out if you approve') : t('What was written')}>
            {effects.map((view, index) => (
              <EffectCard
                key={view.key}
                view={view}
                noteActions={
                  view.status === 'held'
                    ? (note) => <NoteActions card={id} effectKey={view.key} {...note} />
                    : undefined
                }
              >
                {edits[index] && <Button {...edits[index]} look="quiet" />}
              </EffectCard>
            ))}
          </Section>
        )}
        {!isChange && evidence}
        {showRun && (
          <div>
            <Button {...showRun} />
          </div>
        )}
      </Scroller>
    </Detail>
  );
}

function decisions({ id, kind, item, effects }: ReviewCard): { yes: Command; no?: Command } {
  const yes = { icon: Check, keys: 'mod+enter', run: () => approve(id) };
  // A thread that asked for a change is told of the no.
  const said = kind === 'request' ? t('Rejected.') : undefined;
  const no = { icon: X, keys: 'mod+backspace', run: () => reject(id, said) };
  if (kind === 'held' || kind === 'request')
    return { yes: { ...yes, label: t('Approve') }, no: { ...no, label: t('Reject') } };
  const asking = kind === 'offer' && askingOf(item);
  if (asking)
    return { yes: { ...yes, label: t(OFFER_LABELS[asking.offer]) }, no: { ...no, label: t('Leave it') } };
  if (kind !== 'undelivered') return { yes: { ...yes, label: t('Mark as seen') } };

  const askFirst = () =>
    confirm({
      title: t('Send it again?'),
      text: t('The first try may have arrived, in which case it will appear twice.'),
      label: t('Send again'),
      run: yes.run,
    });
  const mayRepeat = effects.some(({ status }) => status === 'unknown');
  return {
    yes: { ...yes, label: t('Try again'), icon: RotateCw, run: mayRepeat ? askFirst : yes.run },
    no: { ...no, label: t('Give up') },
  };
}

function editCommand(card: string, { key, status, effect }: EffectView): Command | undefined {
  if (status !== 'held' || !('body' in effect)) return undefined;
  const words = { body: effect.body, title: 'title' in effect ? effect.title : undefined };
  return {
    label: t('Edit'),
    icon: Pencil,
    run: () => showDialog(<EditEffect card={card} effectKey={key} words={words} />),
  };
}
