import { useState, type ReactNode } from 'react';
import type { Settings } from '../../core/basics.ts';
import type { AccountTest } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError } from '../../core/problem.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { CancelButton, Dialog, useClose } from '../components/dialogs.tsx';
import { Fold } from '../components/layout.tsx';
import { Logo } from '../components/logo.tsx';
import { useAccounts } from '../data/queries.ts';
import { useTask } from '../data/use-task.ts';
import { draftOf, settingsOf } from '../forms/draft.ts';
import { Fields } from '../forms/fields.tsx';
import { Form } from '../forms/form.tsx';
import { TextInput } from '../forms/inputs.tsx';
import { newId } from '../forms/new-id.ts';
import { SignInEditor, type EditorProps } from './sign-in-editor.tsx';
import { TestResult } from './test-result.tsx';

export function AccountEditor(props: EditorProps): ReactNode {
  return props.type.provider ? <SignInEditor {...props} /> : <SettingsEditor {...props} />;
}

function SettingsEditor({ type, account, onSaved }: EditorProps): ReactNode {
  const accounts = useAccounts();
  const [first] = useState(() => draftOf(type.fields, account?.settings));
  const [draft, setDraft] = useState(first);
  const [secret, setSecret] = useState('');
  const [secondSecret, setSecondSecret] = useState('');
  const [name, setName] = useState('');
  const testing = useTask<AccountTest>();
  const saving = useTask();
  const close = useClose();
  const id = account?.id ?? newId([name, type.type], accounts.data ?? []);
  const sendsMessage = type.capabilities.includes('notify');

  function values(of = draft): { id: string; type: string; settings: Settings; secret?: string } {
    const both = `${secret}\n${secondSecret}`.trim();
    return { id, type: type.type, settings: settingsOf(type.fields, of), secret: both || undefined };
  }

  async function test(): Promise<AccountTest> {
    saving.reset();
    const result = await api('account.try', values());
    if (result.problem?.path) throw new ProblemError(result.problem);
    return result;
  }

  async function save(): Promise<void> {
    testing.reset();
    await api(account ? 'account.update' : 'account.add', values());
    // Records who is signed in. A channel's test posts a message, so that one is left to the owner.
    if (!sendsMessage) void api('account.test', { id }).catch(() => undefined);
    await accounts.reload();
    close();
    onSaved?.(id);
  }

  /** A result is about the values that were tested. */
  function forgetResults(): void {
    testing.reset();
    if (!saving.isPending) saving.reset();
  }

  return (
    <Dialog
      title={account?.id ?? t(type.name)}
      lead={<Logo name={type.type} />}
      isDirty={draft !== first || secret !== '' || name !== ''}
    >
      <Form
        problem={saving.problem ?? testing.problem}
        result={testing.data && <TestResult test={testing.data} />}
        onSubmit={() => saving.run(save)}
        buttons={
          <>
            <Button
              label={sendsMessage ? t('Send a test message') : t('Test')}
              run={() => testing.run(test)}
            />
            <span className="grow" />
            <CancelButton />
            <Button
              label={account ? t('Save') : t('Connect')}
              look="primary"
              type="submit"
              isPending={saving.isPending}
            />
          </>
        }
      >
        <Fields
          fields={type.fields}
          draft={draft}
          at="settings"
          peek={(of) => api('account.tryPeek', values(of))}
          update={(next) => {
            setDraft(next);
            forgetResults();
          }}
          more={
            !account && (
              <TextInput
                label={t('Short name')}
                help={t('Tells several accounts apart. It will be called {{id}}.', { id })}
                path="id"
                value={name}
                onChange={setName}
              />
            )
          }
        >
          {type.secretLabel && (
            <TextInput
              label={t(type.secretLabel)}
              help={
                account?.hasSecret
                  ? t('Leave it empty to keep the stored one.')
                  : t('It is stored encrypted on this computer, and never shown again.')
              }
              type="password"
              path="secret"
              value={secret}
              onChange={(text) => {
                setSecret(text);
                forgetResults();
              }}
            />
          )}
          {type.secondSecretLabel && (
            <TextInput
              label={t(type.secondSecretLabel)}
              help={
                type.secondSecretHelp
                  ? t(type.secondSecretHelp)
                  : t('Only if signing is on. It is stored and replaced together with the address.')
              }
              type="password"
              path="secondSecret"
              value={secondSecret}
              onChange={(text) => {
                setSecondSecret(text);
                forgetResults();
              }}
            />
          )}
          {type.guide.length > 0 && (
            <Fold summary={t('Where do I get this?')}>
              <div className="stack tight">
                <ol className="guide selectable">
                  {type.guide.map((step) => (
                    <li key={step}>{t(step)}</li>
                  ))}
                </ol>
                {type.template && (
                  <div className="cluster">
                    <CopyButton label={t(type.template.copyLabel)} text={type.template.text} />
                  </div>
                )}
              </div>
            </Fold>
          )}
        </Fields>
      </Form>
    </Dialog>
  );
}
