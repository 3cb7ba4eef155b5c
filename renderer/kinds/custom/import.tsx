import { FileUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FileTrigger, Button as FileButton } from 'react-aria-components';
import type { AgentMode } from '../../../core/agents.ts';
import type { Capability } from '../../../core/capabilities/names.ts';
import { t } from '../../../core/i18n/index.ts';
import { reachOf } from '../../../core/loops/custom/reach.ts';
import { fail } from '../../../core/problem.ts';
import { go } from '../../app/navigation.ts';
import { api } from '../../bridge/api.ts';
import { readChosenFile } from '../../bridge/read-file.ts';
import { Dialog, showDialog, SubmitButtons, useClose } from '../../components/dialogs.tsx';
import { useAccounts, useAgents } from '../../data/queries.ts';
import { useTask } from '../../data/use-task.ts';
import { AccountsInput } from '../../forms/accounts-input.tsx';
import { Form } from '../../forms/form.tsx';
import { TextInput } from '../../forms/inputs.tsx';
import { newId } from '../../forms/new-id.ts';
import { readyAgent } from '../../loops/agent-fields.tsx';
import { firstAccountsFor } from '../../loops/loop-draft.ts';
import { showTerms } from './terms.tsx';

interface Chosen {
  readonly fileName: string;
  readonly text: string;
  readonly needs: readonly Capability[];
  readonly mode: AgentMode;
  readonly name: string;
  readonly use: string[];
}

export function showImport(): void {
  showDialog(<ImportDialog />);
}

function ImportDialog(): ReactNode {
  const accounts = useAccounts().data ?? [];
  const agents = useAgents().data;
  const [chosen, setChosen] = useState<Chosen>();
  const task = useTask();
  const close = useClose();

  async function read(file: File): Promise<void> {
    setChosen(undefined);
    const text = await readChosenFile(file);
    const { name = '', needs, settings } = await api('custom.read', { text });
    setChosen({
      fileName: file.name,
      text,
      needs,
      mode: reachOf(settings).mode,
      name,
      use: firstAccountsFor(needs, accounts),
    });
  }

  async function save(): Promise<void> {
    if (!chosen) fail('invalid', t('Choose a file first.'));
    const { text, name, use, mode } = chosen;
    const id = newId([name, 'custom'], await api('loop.list', {}));
    const loop = await api('custom.import', {
      text,
      entry: { id, name, use, agent: readyAgent(agents, mode) },
    });
    close();
    go({ screen: 'loops', id });
    await showTerms(loop);
  }

  return (
    <Dialog title={t('Import a loop')}>
      <Form
        problem={task.problem}
        onSubmit={() => task.run(save)}
        buttons={<SubmitButtons label={t('Import')} isPending={task.isPending} />}
      >
        <p className="muted">
          {t('Next you will see its commands and permissions. Nothing runs until you accept them.')}
        </p>
        <div className="cluster">
          <FileTrigger onSelect={(files) => files?.[0] && void task.run(read.bind(undefined, files[0]))}>
            <FileButton className="button">
              <FileUp />
              {t('Choose a file…')}
            </FileButton>
          </FileTrigger>
          <span className="muted clip">{chosen?.fileName}</span>
        </div>
        {chosen && (
          <TextInput
            label={t('Name')}
            path="name"
            value={chosen.name}
            onChange={(name) => setChosen({ ...chosen, name })}
          />
        )}
        {chosen && chosen.needs.length > 0 && (
          <AccountsInput
            label={t('Works with')}
            path="use"
            capabilities={chosen.needs}
            value={chosen.use}
            onChange={(use) => setChosen({ ...chosen, use })}
          />
        )}
      </Form>
    </Dialog>
  );
}
