import { ArrowUp, Square } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { AgentName, AGENTS } from '../../core/agents.ts';
import { cautionAbout } from '../../core/api/assistant.ts';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { useAgents } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { Select } from '../forms/inputs.tsx';
import { ask, setDraft, useAssistant } from './store.ts';

interface Props {
  readonly id: string;
  /** The conversation's own, once it has one. */
  readonly agent: AgentName | undefined;
  readonly isBusy: boolean;
}

export function focusComposer(): void {
  document.querySelector<HTMLElement>('.composer textarea')?.focus();
}

/** It stays in place as a new conversation gets its id, so that a word being composed is not cut off. */
export function Composer({ id, agent, isBusy }: Props): ReactNode {
  const draft = useAssistant((now) => now.drafts[id] ?? '');
  const chosen = useAssistant((now) => now.agents[id]) ?? agent;
  const caution = chosen && cautionAbout(chosen);
  const sending = useTask();
  const isSending = useRef(false);
  const forgetProblem = useEffectEvent(() => sending.reset());
  useEffect(() => forgetProblem(), [id]);
  useEffect(focusComposer, []);

  async function send(): Promise<void> {
    if (!draft.trim() || isSending.current) return;
    isSending.current = true;
    setDraft(id, '');
    focusComposer();
    await sending.run(() =>
      ask(id, draft).catch((error: unknown) => {
        setDraft(id, draft + (useAssistant.getState().drafts[id] ?? ''));
        throw error;
      }),
    );
    isSending.current = false;
  }

  // An input method's Enter never gets here: the window leaves it to the input method.
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    void send();
  }

  return (
    <div className="composer stack tight">
      <ProblemNotice problem={sending.problem} />
      {caution && <Notice tone="attention" {...caution} />}
      <textarea
        className="input"
        aria-label={t('Message')}
        placeholder={t('Ask, or paste an issue’s address')}
        value={draft}
        onChange={({ target }) => setDraft(id, target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="cluster">
        <AgentChoice id={id} agent={agent} />
        <span className="grow" />
        {isBusy && (
          <Button
            label={t('Stop')}
            icon={Square}
            run={() => api('assistant.stop', { id }).then(focusComposer)}
          />
        )}
        <Button label={t('Send')} icon={ArrowUp} look="primary" isDisabled={!draft.trim()} run={send} />
      </div>
    </div>
  );
}

function AgentChoice({ id, agent }: Omit<Props, 'isBusy'>): ReactNode {
  const picked = useAssistant((now) => now.agents[id]);
  const installed = useAgents().data?.filter((each) => each.installed) ?? [];
  const names = AgentName.options.filter(
    (name) => name === agent || installed.some((each) => each.name === name),
  );
  return (
    <Select<AgentName | ''>
      label={t('Agent')}
      layout="bare"
      value={picked ?? agent ?? ''}
      choices={[
        ...(agent ? [] : [{ value: '' as const, label: t('The first that is ready') }]),
        ...names.map((name) => ({ value: name, label: AGENTS[name].title })),
      ]}
      onChange={(name) =>
        useAssistant.setState(({ agents }) => ({ agents: { ...agents, [id]: name || undefined } }))
      }
    />
  );
}
