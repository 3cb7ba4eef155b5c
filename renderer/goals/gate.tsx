import { Check, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GateView, GoalView } from '../../core/api/goals.ts';
import type { Scope } from '../../core/goals/proposals.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { useCommands, type Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Facts, Section } from '../components/layout.tsx';
import { RowContent } from '../components/row.tsx';
import { toast } from '../components/toasts.tsx';
import { TextInput } from '../forms/inputs.tsx';
import { dotted, listed, moment } from '../words/format.ts';
import { confirmCancel } from './commands.tsx';
import { titlesOf } from './words.ts';
import './goals.css';

const FOR_A_TURN = phrase(
  'Once is one turn of each todo that asked. You can revoke either on the Goals screen.',
);

const HOW_LONG: Record<Scope['kind'], string> = {
  path: FOR_A_TURN,
  host: FOR_A_TURN,
  effect: phrase('Once publishes one time. Until revoked also publishes each later verified todo.'),
  budget: phrase('You can revoke it on the Goals screen.'),
};

interface Props {
  readonly gate: GateView;
  readonly goal: GoalView | undefined;
  readonly hasKeys?: boolean;
}

/** An open gate with its options. What an approval grants is in Loop X's words, apart from the asker's. */
export function GateCard({ gate, goal, hasKeys }: Props): ReactNode {
  const [words, setWords] = useState('');
  const note = words.trim();

  async function send(choice: string, more = ''): Promise<void> {
    const { answer } = await api('goal.answer', { id: gate.goal, gate: gate.id, choice, note: more });
    toast(t('You answered “{{answer}}”.', { answer: answer?.label ?? choice }));
  }

  const options = gate.options.map(({ value, label }, index): Command => {
    const run = () => send(gate.kind === 'question' ? label : value, note);
    return {
      label,
      icon: value === 'deny' || value === 'cancel' ? X : Check,
      keys: hasKeys && index === 0 ? 'mod+enter' : undefined,
      run: value === 'cancel' ? () => confirmCancel(run) : run,
    };
  });
  useCommands(hasKeys ? options : []);
  const stopped = gate.kind === 'stuck' ? t('The whole goal') : goal && listed(titlesOf(goal, gate.todos));

  return (
    <div className="panel gate" role="group" aria-label={gate.question}>
      <div className="panel-header">
        <Glyph tone="attention" />
        <span className="grow strong">
          {gate.askedBy === 'agent' ? t('An agent asks') : t('Loop X asks')}
        </span>
        <span className="muted small">{moment(gate.askedAt)}</span>
      </div>
      <div className="panel-body">
        <p className="lede pre-wrap selectable">{gate.question}</p>
        {(gate.grants || stopped) && (
          <Facts
            rows={[
              [t('Approval grants'), gate.grants && <span className="strong">{gate.grants}</span>],
              [t('It holds up'), stopped],
            ]}
          />
        )}
        <TextInput label={t('Words for the later turns')} value={words} onChange={setWords} />
        <div className="cluster">
          {options.map((option, index) => (
            <Button key={index} {...option} icon={undefined} look={index === 0 ? 'primary' : 'plain'} />
          ))}
          {gate.kind === 'question' && (
            <Button label={t('Answer with these words')} isDisabled={!note} run={() => send(note)} />
          )}
        </div>
        {gate.scope && <p className="muted small">{t(HOW_LONG[gate.scope.kind])}</p>}
      </div>
    </div>
  );
}

/** What the owner has allowed and can still take back. */
export function Grants({ goal }: { goal: GoalView }): ReactNode {
  const grants = goal.gates.filter(({ inForce }) => inForce);
  if (grants.length === 0) return null;

  async function revoke({ id, grants: what = '' }: GateView): Promise<void> {
    await api('goal.revoke', { id: goal.id, gate: id });
    toast(t('You revoked this: {{grants}}', { grants: what }));
  }

  return (
    <Section title={t('What you have allowed')}>
      <ul className="panel">
        {grants.map((gate) => (
          <li key={gate.id} className="row grant">
            <RowContent
              lead={<Glyph tone="good" />}
              title={gate.grants ?? ''}
              note={gate.answer && dotted(gate.answer.label, moment(gate.answer.at), gate.answer.note)}
            />
            <Button label={t('Revoke')} run={() => revoke(gate)} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
