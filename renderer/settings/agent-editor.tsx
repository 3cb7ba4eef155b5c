import { useState, type ReactNode } from 'react';
import { isConfined } from '../../core/agents.ts';
import type { AgentView } from '../../core/api/agents.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Dialog, SubmitButtons, useClose } from '../components/dialogs.tsx';
import { Logo } from '../components/logo.tsx';
import { useTask } from '../data/use-task.ts';
import { ChooseSeveral } from '../forms/choices.tsx';
import { linesOf, variablesOf } from '../forms/draft.ts';
import { Form } from '../forms/form.tsx';
import { TextInput } from '../forms/inputs.tsx';
import { AgentAbilities } from './agent-abilities.tsx';

const NEEDS = [
  {
    key: 'args',
    label: phrase('Arguments'),
    help: phrase('One on each line. They replace any that Loop X knows.'),
  },
  {
    key: 'hosts',
    label: phrase('Hosts that it may reach'),
    help: phrase('One on each line, beside any that Loop X knows.'),
  },
  {
    key: 'loginFiles',
    label: phrase('Login files'),
    help: phrase('One on each line, such as ~/.agent/auth.json. It can read and change them.'),
  },
] as const;

export function AgentEditor({ agent }: { agent: AgentView }): ReactNode {
  const [first] = useState({
    path: agent.path ?? '',
    model: agent.model ?? '',
    kept: agent.envNames,
    added: '',
    args: agent.args?.join('\n') ?? '',
    hosts: agent.hosts?.join('\n') ?? '',
    loginFiles: agent.loginFiles?.join('\n') ?? '',
  });
  const [draft, setDraft] = useState(first);
  const saving = useTask();
  const close = useClose();

  async function save(): Promise<void> {
    const cleared = agent.envNames
      .filter((name) => !draft.kept.includes(name))
      .map((name) => [name, ''] as const);
    const env = { ...Object.fromEntries(cleared), ...variablesOf(draft.added, 'env') };
    await api('agent.set', {
      name: agent.name,
      path: draft.path.trim(),
      model: draft.model.trim(),
      env,
      args: linesOf(draft.args),
      hosts: linesOf(draft.hosts),
      loginFiles: linesOf(draft.loginFiles),
    });
    close();
  }

  return (
    <Dialog title={agent.title} lead={<Logo name={agent.name} />} isDirty={draft !== first}>
      <Form
        problem={saving.problem}
        onSubmit={() => saving.run(save)}
        buttons={<SubmitButtons label={t('Save')} isPending={saving.isPending} />}
      >
        <AgentAbilities agent={agent} />
        {!isConfined(agent.name) && (
          <TextInput
            label={t('Model')}
            help={t('For loops that name none.')}
            example={t('The agent’s default')}
            path="model"
            value={draft.model}
            onChange={(model) => setDraft({ ...draft, model })}
          />
        )}
        <TextInput
          label={t('Program')}
          help={
            agent.name === 'acp'
              ? t('Any program that speaks the Agent Client Protocol.')
              : t('Leave it empty, and Loop X looks for it.')
          }
          example={agent.foundAt}
          path="path"
          value={draft.path}
          onChange={(path) => setDraft({ ...draft, path })}
          isCode
        />
        {isConfined(agent.name) &&
          NEEDS.map(({ key, label, help }) => (
            <TextInput
              key={key}
              label={t(label)}
              help={t(help)}
              path={key}
              value={draft[key]}
              onChange={(text) => setDraft({ ...draft, [key]: text })}
              isLong
              isCode
            />
          ))}
        {agent.envNames.length > 0 && (
          <ChooseSeveral
            label={t('Stored variables')}
            help={t('Untick one to delete it.')}
            choices={agent.envNames.map((name) => ({ value: name, label: name }))}
            value={draft.kept}
            onChange={(kept) => setDraft({ ...draft, kept })}
          />
        )}
        <TextInput
          label={t('New variables')}
          help={t(
            'NAME=value on each line, such as an API key to use instead of your subscription. They are stored encrypted and never shown again.',
          )}
          path="env"
          value={draft.added}
          onChange={(added) => setDraft({ ...draft, added })}
          isLong
          isCode
        />
      </Form>
    </Dialog>
  );
}
