import { Check, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GateView } from '../../core/api/goals.ts';
import type { ReviewCard } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import { useCommands, type Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm } from '../components/dialogs.tsx';
import { Detail, Scroller, Section } from '../components/layout.tsx';
import { toast } from '../components/toasts.tsx';
import { TextInput } from '../forms/inputs.tsx';
import { dotted, moment } from '../words/format.ts';

export function GateDetail({ card, gate }: { card: ReviewCard; gate: GateView }): ReactNode {
  return (
    <Detail title={card.title} note={<span>{dotted(gate.goal, ...gate.todos, moment(card.createdAt))}</span>}>
      <Scroller label={t('Details')}>
        <GateQuestion gate={gate} hasKeys />
      </Scroller>
    </Detail>
  );
}

/** An open gate with its options. What an approval grants is in Loop X's words, apart from the asker's. */
export function GateQuestion({ gate, hasKeys }: { gate: GateView; hasKeys?: boolean }): ReactNode {
  const [words, setWords] = useState('');
  const note = words.trim();

  async function send(choice: string, more = ''): Promise<void> {
    const { answer } = await api('goal.answer', { id: gate.goal, gate: gate.id, choice, note: more });
    toast(t('You answered “{{answer}}”.', { answer: answer?.label ?? choice }));
  }

  const options = gate.options.map(({ value, label }, index): Command => {
    const run = () => send(gate.kind === 'question' ? label : value, note);
    const askFirst = () =>
      confirm({
        title: t('Cancel the goal?'),
        text: t('It stops for good, and nothing is pushed.'),
        label,
        run,
      });
    return {
      label,
      icon: value === 'deny' || value === 'cancel' ? X : Check,
      keys: hasKeys && index === 0 ? 'mod+enter' : undefined,
      run: value === 'cancel' ? askFirst : run,
    };
  });
  useCommands(hasKeys ? options : []);

  return (
    <>
      <div className="stack tight selectable">
        <p className="lede">{gate.question}</p>
        {gate.askedBy === 'agent' && <p className="muted">{t('An agent asks this.')}</p>}
      </div>
      {gate.grants && (
        <Section title={t('What approval grants')}>
          <p className="selectable">{gate.grants}</p>
        </Section>
      )}
      <TextInput label={t('Words for the later turns')} path="note" value={words} onChange={setWords} />
      <div className="cluster">
        {options.map((option, index) => (
          <Button key={index} {...option} look={index === 0 ? 'primary' : 'plain'} />
        ))}
        {gate.kind === 'question' && (
          <Button label={t('Answer with these words')} isDisabled={!note} run={() => send(note)} />
        )}
      </div>
    </>
  );
}
