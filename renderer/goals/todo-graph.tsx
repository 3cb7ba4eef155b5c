import { ChevronRight } from 'lucide-react';
import { useId, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { GoalView, TodoView } from '../../core/api/goals.ts';
import { OBJECTIVE } from '../../core/goals/goal.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { Glyph } from '../components/glyph.tsx';
import { Chip, Facts, Fold, Section } from '../components/layout.tsx';
import { dotted, listed, moment } from '../words/format.ts';
import { layOut, sourcesOf, type GraphRow } from './layout.ts';
import { laneX, Rails } from './rails.tsx';
import { EvidenceButton } from './turn-evidence.tsx';
import { blockReason, titlesOf, TODOS } from './words.ts';

const FITS_ITS_ROW = 30;

/** One stop for Tab. ↑ and ↓ go by rows, and ← and → along the dependencies. */
export function TodoGraph({ goal }: { goal: GoalView }): ReactNode {
  const { rows, lanes } = useMemo(() => layOut(goal.todos), [goal.todos]);
  const [focused, setFocused] = useState<string>();
  const [opened, setOpened] = useState<string>();
  const prefix = useId();
  const stop = rows.find(({ todo }) => todo.id === focused) ?? rows[0];
  const openedAt = rows.findIndex(({ todo }) => todo.id === opened);
  const dropped = goal.todos.filter(({ status }) => status === 'dropped');

  function move(event: KeyboardEvent, row: GraphRow<TodoView>, index: number): void {
    const targets: Record<string, string | undefined> = {
      ArrowUp: rows[index - 1]?.todo.id,
      ArrowDown: rows[index + 1]?.todo.id,
      ArrowLeft: rows.findLast(({ todo }) => sourcesOf(row).includes(todo.id))?.todo.id,
      ArrowRight: row.leaving[0]?.to[0],
      Home: rows[0]?.todo.id,
      End: rows.at(-1)?.todo.id,
    };
    const target = targets[event.key];
    if (!target) return;
    event.preventDefault();
    document.getElementById(prefix + target)?.focus();
  }

  return (
    <Section
      title={t('Todos')}
      actions={<span className="muted small">{t('{{done}} of {{of}} verified', goal.progress)}</span>}
    >
      <ol className="panel todo-graph">
        {rows.map((row, index) => {
          const { todo, lane } = row;
          const after = listed(titlesOf(goal, sourcesOf(row)));
          const { tone, word } = TODOS[todo.status];
          const isOpen = opened === todo.id;
          const indent = { paddingLeft: laneX(lanes - 1, lanes) + 18 };
          return (
            <li key={todo.id} data-status={todo.status}>
              <Rails row={row} lanes={lanes} lit={opened} isAboveLit={index < openedAt} />
              <button
                id={prefix + todo.id}
                type="button"
                className="row"
                style={indent}
                tabIndex={row === stop ? 0 : -1}
                aria-expanded={isOpen}
                aria-describedby={after ? `${prefix}:${todo.id}` : undefined}
                onFocus={() => setFocused(todo.id)}
                onClick={() => setOpened(isOpen ? undefined : todo.id)}
                onKeyDown={(event) => move(event, row, index)}
              >
                <span className="todo-node" style={{ left: laneX(lane, lanes) }}>
                  <Glyph tone={tone} />
                </span>
                <span className="grow clip todo-title">{todo.title}</span>
                {todo.id === OBJECTIVE && <Chip>{t('Objective')}</Chip>}
                {todo.priority === 1 && !todo.proof && <Chip>{t('Top priority')}</Chip>}
                <span className="small" data-tone={todo.proof ? 'idle' : tone}>
                  {t(word)}
                </span>
                <ChevronRight className="fold-arrow" />
              </button>
              {after && (
                <span id={`${prefix}:${todo.id}`} hidden>
                  {t('Comes after: {{todos}}', { todos: after })}
                </span>
              )}
              {isOpen && (
                <div className="todo-body stack" style={indent}>
                  <TodoFacts goal={goal} row={row} />
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {dropped.length > 0 && (
        <Fold summary={plural(dropped.length, '{{count}} dropped todo', '{{count}} dropped todos')}>
          <ul className="stack tight muted selectable">
            {dropped.map(({ id, title }) => (
              <li key={id}>{title}</li>
            ))}
          </ul>
        </Fold>
      )}
    </Section>
  );
}

function TodoFacts({ goal, row }: { goal: GoalView; row: GraphRow<TodoView> }): ReactNode {
  const { todo, leaving } = row;
  const { title, detail, check, priority, attempts, lease, proof } = todo;
  const checks = <code className="pre-wrap">{check || goal.settings.checks.join('\n')}</code>;
  const next = leaving.flatMap(({ to }) => to);
  return (
    <>
      {title.length > FITS_ITS_ROW && <p className="strong selectable">{title}</p>}
      {detail && <p className="pre-wrap selectable">{detail}</p>}
      <Facts
        rows={[
          [t('Blocked'), todo.status !== 'after' && blockReason(todo)],
          [t('Checks'), checks],
          [t('Comes after'), listed(titlesOf(goal, sourcesOf(row)))],
          [t('Leads to'), listed(titlesOf(goal, next))],
          [t('Priority'), todo.id !== OBJECTIVE && priority],
          [t('Attempts'), attempts],
          [
            t('Claimed by'),
            lease?.client && dotted(lease.client, t('Until: {{when}}', { when: moment(lease.until) })),
          ],
          [t('Verified'), proof && dotted(moment(proof.at), proof.commit.slice(0, 8))],
        ]}
      />
      {proof && <EvidenceButton goal={goal.id} fence={proof.fence} title={title} />}
    </>
  );
}
