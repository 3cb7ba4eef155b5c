import { Telescope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type AgentName, agentsWith, AGENTS } from '../../core/agents.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Dialog, showDialog, SubmitButtons, useClose } from '../components/dialogs.tsx';
import { useAccounts } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { Form } from '../forms/form.tsx';
import { Select, TextInput } from '../forms/inputs.tsx';
import { showRun } from './store.ts';

export function askQuestionCommand(): Command {
  return { label: t('Research a question…'), icon: Telescope, run: () => showDialog(<AskQuestion />) };
}

function AskQuestion(): ReactNode {
  const [question, setQuestion] = useState('');
  const [agent, setAgent] = useState<AgentName | ''>('');
  const [account, setAccount] = useState('');
  const accounts = (useAccounts().data ?? []).filter(({ capabilities }) => capabilities.includes('search'));
  const starting = useTask();
  const close = useClose();

  async function submit(): Promise<void> {
    if (!question.trim()) fail('invalid', t('Type a question.'), { path: 'question' });
    const { id } = await api('run.research', {
      question,
      agent: agent || undefined,
      use: account ? [account] : [],
    });
    showRun(id);
    close();
  }

  return (
    <Dialog title={t('Research a question')} isDirty={question.trim() !== ''}>
      <Form
        problem={starting.problem}
        onSubmit={() => starting.run(submit)}
        buttons={<SubmitButtons label={t('Research')} isPending={starting.isPending} />}
      >
        <TextInput
          label={t('Question')}
          help={t('It goes to a search service, so keep secrets out of it.')}
          path="question"
          value={question}
          onChange={setQuestion}
          isLong
          autoFocus
        />
        <Select<AgentName | ''>
          label={t('Agent')}
          value={agent}
          choices={[
            { value: '', label: t('The first that is ready') },
            ...agentsWith('research').map((name) => ({ value: name, label: AGENTS[name].title })),
          ]}
          onChange={setAgent}
        />
        {accounts.length > 0 && (
          <Select
            label={t('Search with')}
            path="use"
            value={account}
            choices={[
              { value: '', label: t('The agent’s own search') },
              ...accounts.map(({ id }) => ({ value: id, label: id })),
            ]}
            onChange={setAccount}
          />
        )}
      </Form>
    </Dialog>
  );
}
