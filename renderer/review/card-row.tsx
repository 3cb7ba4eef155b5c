import type { ReactNode } from 'react';
import type { ReviewCard } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import { Glyph } from '../components/glyph.tsx';
import { RowContent } from '../components/row.tsx';
import { dotted } from '../words/format.ts';
import { CARDS, OUTCOMES, PROPOSALS } from '../words/states.ts';

export function CardRow({ card: { kind, title, item, reason, gate } }: { card: ReviewCard }): ReactNode {
  const { tone, word } = CARDS[kind];
  // Most cards are held, and a result's outcome says what it is, so only the other kinds are spelled out.
  const isUsual = kind === 'held' || kind === 'result';
  const note = dotted(!isUsual && t(word), item?.reference ?? gate?.grants ?? reason);
  return (
    <RowContent
      lead={<Glyph tone={tone} word={isUsual ? word : undefined} />}
      title={item?.title ?? title}
      note={note}
      asideNote={item && t((kind === 'held' && PROPOSALS[item.outcome]) || OUTCOMES[item.outcome].word)}
    />
  );
}
