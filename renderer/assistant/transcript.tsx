import { RotateCcw } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { isUnderWay, type ExchangeView } from '../../core/api/assistant.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { ProblemNotice, Working } from '../components/notice.tsx';
import { compact, dotted, moment } from '../words/format.ts';
import { RemedyButton } from '../work/remedy-button.tsx';
import { Answer, OtherRuns } from './answer.tsx';
import { Card } from './card.tsx';
import { ask } from './store.ts';

/** Within this many pixels of the end, the owner is reading along. */
const NEAR_END = 40;

/** Follows the answer until the owner scrolls up. */
export function Transcript({
  exchanges,
  children,
}: {
  exchanges: readonly ExchangeView[];
  children: ReactNode;
}): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);

  useEffect(() => {
    const element = scroller.current;
    const content = element?.firstElementChild;
    if (!element || !content) return undefined;
    follows.current = true;
    const observer = new ResizeObserver(() => follows.current && follow(element));
    for (const observed of [element, content]) observer.observe(observed);
    return () => observer.disconnect();
  }, [exchanges.length]);

  return (
    <section
      ref={scroller}
      className="scroller"
      aria-label={t('Conversation')}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < NEAR_END) follows.current = true;
        else if (scrollTop < lastTop.current) follows.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <div className="column" role="log" aria-busy={exchanges.some(isUnderWay)}>
        {children}
        {exchanges.map((exchange) => (
          <Turn key={exchange.id} exchange={exchange} isLast={exchange === exchanges.at(-1)} />
        ))}
      </div>
    </section>
  );
}

/** Never past the top of a new card, or Confirm would be in view and what it confirms would not. */
function follow(element: HTMLElement): void {
  const card = element.querySelector('article:last-child .offer[data-state=open]');
  const room = card
    ? card.getBoundingClientRect().top - element.getBoundingClientRect().top - 12
    : element.scrollHeight;
  if (room > 0) element.scrollBy(0, room);
}

function Turn({ exchange, isLast }: { exchange: ExchangeView; isLast: boolean }): ReactNode {
  const { conversation, question, answer, state, problem, usage, at, runs, cards } = exchange;
  const resets = problem?.retryAt && t('You can ask again: {{when}}.', { when: moment(problem.retryAt) });
  const spent = usage ? usage.inputTokens + usage.outputTokens : 0;
  const tokens = spent > 0 && t('{{count}} tokens', { count: compact(spent) });
  const asked = <p className="question pre-wrap selectable">{question}</p>;
  const offers = cards.map((card) => <Card key={card.id} card={card} />);
  if (exchange.isJoined)
    return (
      <article className="stack">
        {asked}
        {offers}
      </article>
    );
  return (
    <article className="stack">
      {asked}
      {answer && <Answer answer={answer} runs={runs} />}
      {offers}
      {problem && (
        <ProblemNotice problem={{ ...problem, fix: problem.fix ?? resets }}>
          <RemedyButton problem={problem} />
          {isLast && (
            <Button label={t('Ask again')} icon={RotateCcw} run={() => ask(conversation, question)} />
          )}
        </ProblemNotice>
      )}
      {isUnderWay(exchange) ? (
        <Working text={state === 'queued' ? t('Waiting for its turn…') : t('Answering…')} />
      ) : (
        <>
          <OtherRuns runs={runs} />
          <p className="muted small">
            {dotted(state === 'stopped' && t('You stopped this answer.'), moment(at), tokens)}
          </p>
        </>
      )}
    </article>
  );
}
