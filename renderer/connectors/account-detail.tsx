import { LogIn, Pencil, PlugZap, Repeat, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AccountType, AccountView } from '../../core/api/accounts.ts';
import { CAPABILITIES } from '../../core/capabilities/names.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { useCommands } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm, showDialog } from '../components/dialogs.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { Detail, Facts, Scroller, Section } from '../components/layout.tsx';
import { ProblemNotice } from '../components/notice.tsx';
import { RowContent, RowLink } from '../components/row.tsx';
import { useGoalBehind, useLoopTitle } from '../data/queries.ts';
import { textOf } from '../forms/draft.ts';
import { listed, moment } from '../words/format.ts';
import type { State } from '../words/states.ts';
import { AccountEditor } from './account-editor.tsx';
import { AccountParts, partsOf, readParts } from './account-parts.tsx';
import { TestResult } from './test-result.tsx';

export function accountState(account: AccountView): State {
  const { lastTest, signIn } = account;
  if (signIn?.problem) return { tone: 'failed', word: phrase('Signed out') };
  const read = readParts(account);
  const failing = read.filter(({ problem }) => problem).length;
  if (failing > 0 && failing === read.length) return { tone: 'failed', word: phrase('Not working') };
  if (failing > 0) return { tone: 'attention', word: phrase('Partly working') };
  if (read.length > 0) return { tone: 'good', word: phrase('Connected') };
  if (!lastTest) return { tone: 'idle', word: phrase('Not tested') };
  return lastTest.ok
    ? { tone: 'good', word: phrase('Connected') }
    : { tone: 'failed', word: phrase('Not working') };
}

export function AccountDetail({
  account,
  type,
}: {
  account: AccountView;
  type: AccountType | undefined;
}): ReactNode {
  const { id, usedBy, lastTest, capabilities, signIn } = account;
  const loopTitle = useLoopTitle();
  const goalBehind = useGoalBehind();
  const test = {
    label: capabilities.includes('notify') ? t('Send a test message') : t('Test'),
    icon: PlugZap,
    keys: 'mod+enter',
    run: () => api('account.test', { id }),
  };
  const edit = type && {
    label: t('Edit'),
    icon: Pencil,
    keys: 'e',
    run: () => showDialog(<AccountEditor type={type} account={account} />),
  };
  const again = type?.provider && edit && { label: t('Sign in again'), icon: LogIn, run: edit.run };
  const remove = {
    label: t('Remove…'),
    icon: Trash2,
    run: () =>
      confirm({
        title: t('Remove {{name}}?', { name: id }),
        text:
          usedBy.length > 0
            ? t('These loops use it, and will need another account: {{loops}}.', {
                loops: listed(usedBy.map(loopTitle)),
              })
            : t('No loop uses it. Loop X forgets its settings and any stored secret.'),
        label: t('Remove'),
        run: () => api('account.remove', { id, force: usedBy.length > 0 }),
      }),
  };
  useCommands([test, edit, again, remove]);

  const parts = partsOf(account);
  const isToldByParts = readParts(account).length > 0;
  const settings = (type?.fields ?? []).map(({ key, label, kind, default: usual }) => {
    const text = textOf(account.settings[key] ?? usual);
    if (kind === 'pasted-list') return [t(label), undefined] as const;
    if (kind === 'switch') return [t(label), text === 'true' && t('On')] as const;
    return [t(label), kind === 'long-text' && text ? t('Set') : text] as const;
  });
  return (
    <Detail
      title={id}
      note={
        <>
          <StateLabel {...accountState(account)} />
          <span>{t(type?.name ?? account.type)}</span>
        </>
      }
      actions={
        <>
          <Button {...remove} iconOnly />
          {edit && <Button {...edit} iconOnly={Boolean(again)} />}
          {again && <Button {...again} />}
          <Button {...test} look="primary" />
        </>
      }
    >
      <Scroller label={t('Details')}>
        <div className="stack">
          {signIn?.problem ? (
            <ProblemNotice problem={signIn.problem} />
          ) : (
            lastTest && !isToldByParts && <TestResult test={lastTest} />
          )}
          <Facts
            rows={[
              [t('Belongs to'), signIn?.address],
              [t('Shares its sign-in with'), listed(signIn?.sharedWith ?? [])],
              ...settings,
              [
                t(type?.secretLabel ?? ''),
                type?.secretLabel && (account.hasSecret ? t('Stored encrypted') : t('Missing')),
              ],
              [t('Provides'), listed(capabilities.map((capability) => t(CAPABILITIES[capability])))],
              [t('Last test'), lastTest && moment(lastTest.at)],
            ]}
          />
        </div>
        {parts.length > 0 && <AccountParts parts={parts} />}
        <Section title={t('Used by')}>
          <div className="panel">
            {usedBy.length === 0 && <p className="line muted">{t('No loop uses it yet.')}</p>}
            {usedBy.map((loop) => (
              <RowLink
                key={loop}
                to={{ screen: goalBehind(loop) ? 'goals' : 'loops', id: goalBehind(loop)?.id ?? loop }}
              >
                <RowContent lead={<Repeat />} title={loopTitle(loop)} />
              </RowLink>
            ))}
          </div>
        </Section>
      </Scroller>
    </Detail>
  );
}
