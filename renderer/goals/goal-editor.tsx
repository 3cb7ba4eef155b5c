import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GoalView } from '../../core/api/goals.ts';
import type { Field } from '../../core/fields.ts';
import type { Way } from '../../core/goals/settings.ts';
import { t } from '../../core/i18n/index.ts';
import type { Command } from '../app/commands.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Dialog, showDialog, SubmitButtons, useClose } from '../components/dialogs.tsx';
import { showConnectorGallery } from '../connectors/connector-gallery.tsx';
import { useAccounts, useAgents, useGoals } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { ChooseOne } from '../forms/choices.tsx';
import { draftOf, type Draft } from '../forms/draft.ts';
import { Fields } from '../forms/fields.tsx';
import { Form, Group } from '../forms/form.tsx';
import { newId } from '../forms/new-id.ts';
import { Picker } from '../forms/project-input.tsx';
import { readyAgent } from '../loops/agent-fields.tsx';
import {
  BUDGET,
  changesTo,
  FIELDS,
  fieldsNamed,
  FOLDED,
  placeOf,
  settingsFor,
  WAYS,
  type GoalDraft,
} from './goal-draft.ts';

export function newGoalCommand(): Command {
  return { label: t('New goal…'), icon: Plus, keys: 'mod+shift+n', run: () => showGoalEditor() };
}

export function showGoalEditor(goal?: GoalView): void {
  showDialog(<GoalEditor goal={goal} />);
}

function GoalEditor({ goal }: { goal?: GoalView }): ReactNode {
  const goals = useGoals().data ?? [];
  const agents = useAgents().data;
  const hosts = (useAccounts().data ?? [])
    .filter(({ type, capabilities }) => type !== 'local' && capabilities.includes('code'))
    .map(({ id }) => id);
  const [first] = useState<GoalDraft>(() => ({
    place: placeOf(goal),
    way: goal?.way ?? 'wrapped',
    settings: draftOf(FIELDS, goal?.settings ?? { agent: readyAgent(agents) }),
  }));
  const [draft, setDraft] = useState(first);
  const saving = useTask();
  const close = useClose();
  const change = (part: Partial<GoalDraft>) => setDraft((now) => ({ ...now, ...part }));
  const form = {
    draft: draft.settings,
    at: 'settings',
    update: (next: (settings: Draft) => Draft) =>
      setDraft((now) => ({ ...now, settings: next(now.settings) })),
  };
  const draw = (fields: readonly Field[]) => <Fields {...form} fields={fields} />;

  async function save(): Promise<void> {
    const firstWords = (draft.settings.texts.objective ?? '').trim().split(/\s+/, 4).join(' ');
    const { id } = await (goal
      ? api('goal.update', { id: goal.id, settings: changesTo(first, draft) })
      : api('goal.add', {
          id: newId([firstWords, 'goal'], goals),
          settings: settingsFor(draft, hosts[0]),
          start: true,
        }));
    close();
    go({ screen: 'goals', id });
  }

  const project = fieldsNamed(['project']).map((field) => (
    <Picker
      key={field.key}
      {...form}
      field={field}
      fields={[]}
      accounts={hosts}
      hosts={hosts}
      mayStayEmpty={false}
    />
  ));
  const connect = hosts.length === 0 && (
    <div>
      <Button
        label={t('Connect an account…')}
        icon={Plus}
        run={() => showConnectorGallery({ capabilities: ['code'] })}
      />
    </div>
  );

  return (
    <Dialog title={goal?.title ?? t('New goal')} size="large" isDirty={draft !== first}>
      <Form
        problem={saving.problem}
        onSubmit={() => saving.run(save)}
        buttons={
          <SubmitButtons label={goal ? t('Save') : t('Start the goal')} isPending={saving.isPending} />
        }
      >
        {draw(fieldsNamed(['objective', 'checks']))}
        <Group title={t('Where it works')}>
          {!goal && (
            <div className="choices-across">
              <PlaceChoice value={draft.place} onChange={(place) => change({ place })} />
            </div>
          )}
          {!goal && (draft.place === 'folder' ? draw(fieldsNamed(['repo'])) : project)}
          {draft.place === 'host' && connect}
          {draw(fieldsNamed(['scope']))}
        </Group>
        <Group title={t('Who takes the turns')}>
          <div className="choices-across">
            <WayChoice value={draft.way} onChange={(way) => change({ way })} />
          </div>
          {draft.way !== 'native' && <div className="side-by-side">{draw(fieldsNamed(WAYS[draft.way]))}</div>}
        </Group>
        <Group title={t('Budget')}>
          <div className="side-by-side">{draw(fieldsNamed(BUDGET))}</div>
        </Group>
        {draw(FOLDED)}
      </Form>
    </Dialog>
  );
}

interface Chosen<Value> {
  readonly value: Value;
  onChange(value: Value): void;
}

function PlaceChoice(props: Chosen<GoalDraft['place']>): ReactNode {
  return (
    <ChooseOne
      {...props}
      label={t('Where it works')}
      choices={[
        { value: 'folder', label: t('On this Mac'), help: t('It ends as a branch, or a finished copy.') },
        { value: 'host', label: t('On a code host'), help: t('It ends as a merge request.') },
      ]}
    />
  );
}

function WayChoice(props: Chosen<Way>): ReactNode {
  return (
    <ChooseOne
      {...props}
      label={t('Who takes the turns')}
      choices={[
        { value: 'wrapped', label: t('An agent'), help: t('It plans the todos and works through them.') },
        { value: 'runner', label: t('A command'), help: t('Any program. No model is needed.') },
        { value: 'native', label: t('My own tools'), help: t('They claim todos through loopx.') },
      ]}
    />
  );
}
