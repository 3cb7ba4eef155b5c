import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { LoopKind, LoopTemplate, LoopView } from '../../core/api/loops.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import { applying, type Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { go } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { CancelButton, Dialog, showDialog, useClose } from '../components/dialogs.tsx';
import { Logo } from '../components/logo.tsx';
import { showConnectorGallery } from '../connectors/connector-gallery.tsx';
import { useAccounts, useAgents } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { AccountsInput } from '../forms/accounts-input.tsx';
import { Fields } from '../forms/fields.tsx';
import { Form, Group } from '../forms/form.tsx';
import { TextInput } from '../forms/inputs.tsx';
import { AgentFields, readyAgent } from './agent-fields.tsx';
import { offerKeepRunning } from './keep-running.tsx';
import {
  addLoop,
  draftOfLoop,
  hasSchedule,
  kindAsTyped,
  kindWith,
  newLoop,
  saveLoop,
  startingPoint,
  type LoopDraft,
} from './loop-draft.ts';
import { SchedulePicker } from './schedule-picker.tsx';

export function showLoopEditor(kind: LoopKind, loop?: LoopView, template?: LoopTemplate): void {
  showDialog(<LoopEditor general={kind} loop={loop} template={template} />);
}

/** A new loop that is already filled in, and the way to add it. */
interface Proposed {
  readonly loop: LoopConfig;
  readonly instructions?: string;
  add(edited: LoopConfig & { instructions?: string }): Promise<LoopConfig>;
}

export function showProposedLoop(kind: LoopKind, proposed: Proposed): void {
  showDialog(<LoopEditor general={kind} proposed={proposed} />);
}

interface Props {
  readonly general: LoopKind;
  readonly loop?: LoopView;
  readonly proposed?: Proposed;
  readonly template?: LoopTemplate;
}

function LoopEditor({ general, loop, proposed, template }: Props): ReactNode {
  const accounts = useAccounts().data ?? [];
  const agents = useAgents().data;
  const [first] = useState((): LoopDraft => {
    const given = loop ?? proposed?.loop;
    if (given) return { ...draftOfLoop(general, given), instructions: proposed?.instructions };
    const fresh = kindWith(general, template?.settings ?? {});
    const entry = {
      ...startingPoint(fresh, accounts),
      ...(template && { name: t(template.name), schedule: template.schedule, settings: template.settings }),
      agent: readyAgent(agents, fresh.mode),
    };
    const instructions = general.kind === 'custom' ? (template?.instructions ?? '') : undefined;
    return { ...draftOfLoop(general, entry), instructions };
  });
  const [draft, setDraft] = useState(first);
  const kind = kindAsTyped(general, draft.settings);
  const shown = applying(kind.fields, draft.settings.texts);
  // The choices that decide which accounts are needed come before the accounts.
  const leading = shown.slice(
    0,
    Math.max(
      0,
      kind.fields.findIndex(({ when }) => when),
    ),
  );
  const saving = useTask();
  const close = useClose();
  const usable = [...kind.needs, ...kind.accepts];
  const change = (part: Partial<LoopDraft>) => setDraft((now) => ({ ...now, ...part }));

  const add = async () =>
    proposed
      ? proposed.add({ ...(await newLoop(kind, draft)), instructions: draft.instructions })
      : addLoop(kind, draft);

  async function save(): Promise<void> {
    const saved = await (loop ? saveLoop(loop.id, kind, draft) : add());
    close();
    go({ screen: 'loops', id: saved.id });
    if (!loop && saved.writes === 'act') offerKeepRunning();
  }

  function settingsInput(fields: readonly Field[], children?: ReactNode): ReactNode {
    return (
      <Fields
        fields={fields}
        draft={draft.settings}
        at="settings"
        accounts={draft.use}
        isUntrusted={loop?.awaitsAcceptance}
        update={(next) => setDraft((now) => ({ ...now, settings: next(now.settings) }))}
      >
        {children}
      </Fields>
    );
  }

  function accountsInput(
    key: 'use' | 'notify',
    label: string,
    capabilities: readonly Capability[],
    help?: string,
  ): ReactNode {
    const connect = () =>
      showConnectorGallery({
        capabilities,
        onAdded: (id) => setDraft((now) => ({ ...now, [key]: [...now[key], id] })),
      });
    return (
      <AccountsInput
        label={label}
        help={help}
        path={key}
        capabilities={capabilities}
        value={draft[key]}
        onChange={(ids) => change({ [key]: ids })}
      >
        <Button
          label={key === 'use' ? t('Connect an account…') : t('Connect a channel…')}
          icon={Plus}
          look="quiet"
          run={connect}
        />
      </AccountsInput>
    );
  }

  return (
    <Dialog
      title={loop?.title ?? t(kind.name)}
      lead={<Logo name={kind.kind} isLoop />}
      size="large"
      isDirty={draft !== first}
    >
      <Form
        problem={saving.problem}
        onSubmit={() => saving.run(save)}
        buttons={
          <>
            {!loop && kind.effects.length > 0 && (
              <span className="grow muted small">
                {hasSchedule(kind)
                  ? t('It starts in rehearsal, and writes nothing until you turn it on.')
                  : t('It answers nobody until you pair with it.')}
              </span>
            )}
            <CancelButton />
            <Button
              label={loop ? t('Save') : t('Add loop')}
              look="primary"
              type="submit"
              isPending={saving.isPending}
            />
          </>
        }
      >
        <TextInput
          label={t('Name')}
          example={t(kind.name)}
          path="name"
          value={draft.name}
          onChange={(name) => change({ name })}
          autoFocus
        />
        {settingsInput(leading)}
        {usable.length > 0 && accountsInput('use', t('Works with'), usable)}
        {settingsInput(
          shown.slice(leading.length),
          draft.instructions !== undefined && (
            <TextInput
              label={t('Instructions')}
              help={t('What to do with each item. They cannot widen what the loop is permitted to do.')}
              path="instructions"
              value={draft.instructions}
              onChange={(instructions) => change({ instructions })}
              isLong
            />
          ),
        )}
        {hasSchedule(kind) && (
          <Group title={t('Schedule')}>
            <SchedulePicker draft={draft} change={change} />
          </Group>
        )}
        <Group title={t('Digest')}>
          {accountsInput(
            'notify',
            t('Notify via'),
            ['notify'],
            t('What it has to tell you goes there. It is always in Activity too.'),
          )}
        </Group>
        {kind.mode && (
          <Group title={t('Agent and limits')}>
            <AgentFields mode={kind.mode} draft={draft} change={change} />
          </Group>
        )}
      </Form>
    </Dialog>
  );
}
