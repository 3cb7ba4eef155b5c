import { ChevronRight, Hourglass, MessageCircleQuestion, PenLine } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button as AriaButton } from 'react-aria-components';
import type { GoalEntry, GoalView } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Facts, Scroller } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { RowContent } from '../components/row.tsx';
import { moment, size } from '../words/format.ts';
import { useEntries } from './store.ts';
import { TurnEvidence } from './turn-evidence.tsx';
import { happenings, type Happening } from './turns.ts';
import { titlesOf, TODOS, VERDICTS } from './words.ts';

const ICONS = { decision: Hourglass, result: Hourglass, gate: MessageCircleQuestion, note: PenLine };

export function GoalTimeline({ goal }: { goal: GoalView }): ReactNode {
  const [pages, setPages] = useState(1);
  const query = useEntries({ id: goal.id, pages });
  return (
    <Scroller label={t('Timeline')}>
      <QueryProblem query={query} />
      <ol className="goal-timeline">
        {happenings(query.data?.entries ?? []).map((happening) => (
          <li key={(happening.result ?? happening.first).seq}>
            {happening.first.step ? <Turn goal={goal} {...happening} /> : <Remark entry={happening.first} />}
          </li>
        ))}
      </ol>
      {query.data?.hasMore && (
        <div>
          <Button label={t('Show earlier')} run={() => setPages(pages + 1)} />
        </div>
      )}
    </Scroller>
  );
}

function Remark({ entry: { kind, text, at } }: { entry: GoalEntry }): ReactNode {
  const Icon = ICONS[kind];
  return (
    <div className="remark muted">
      <Icon />
      <p className="grow selectable">{text}</p>
      <time className="small" dateTime={at}>
        {moment(at)}
      </time>
    </div>
  );
}

/** Its evidence is fetched only once it is opened. */
function Turn({ goal, first, result }: Happening & { goal: GoalView }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { tone, word } = result?.verdict ? VERDICTS[result.verdict] : TODOS.running;
  const latest = result ?? first;
  return (
    <>
      <AriaButton className="row" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
        <RowContent
          lead={<Glyph tone={tone} />}
          title={titleOf(goal, first)}
          note={latest.text}
          aside={<time dateTime={first.at}>{moment(first.at)}</time>}
          asideNote={<span data-tone={tone}>{t(word)}</span>}
        />
        <ChevronRight className="fold-arrow" />
      </AriaButton>
      {isOpen && (
        <div className="turn-body">
          <Facts
            rows={[
              [t('Decision'), first !== result && first.text],
              [t('Packet'), first.packetBytes && size(first.packetBytes)],
              [t('Result'), result?.text],
            ]}
          />
          <TurnEvidence entry={latest} />
        </div>
      )}
    </>
  );
}

function titleOf(goal: GoalView, { step, todo = '' }: GoalEntry): string {
  if (step === 'plan') return t('Make a plan');
  if (step === 'accept') return t('Acceptance checks');
  if (step === 'publish') return t('Publish the work so far');
  return titlesOf(goal, [todo])[0] ?? todo;
}
