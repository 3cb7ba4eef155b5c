import type { ReactNode } from 'react';
import type { Terms } from '../../../core/api/custom.ts';
import type { LoopView } from '../../../core/api/loops.ts';
import { t } from '../../../core/i18n/index.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { Dialog, showDialog, useClose } from '../../components/dialogs.tsx';
import { Facts, Section } from '../../components/layout.tsx';
import { useTask } from '../../data/use-task.ts';
import { Form } from '../../forms/form.tsx';
import { PermissionsCard } from '../../loops/permissions-card.tsx';

/** They are fetched once and never refreshed, so that nothing changes under the reader's eyes. */
export async function showTerms(loop: LoopView): Promise<void> {
  showDialog(<TermsDialog loop={loop} terms={await api('custom.terms', { id: loop.id })} />);
}

function TermsDialog({ loop, terms }: { loop: LoopView; terms: Terms }): ReactNode {
  const { commands, hosts, permissions, settings, instructions, code } = terms;
  const accepting = useTask();
  const close = useClose();
  const accept = () => api('custom.accept', { id: loop.id, code }).then(close);
  const none = <p className="muted">{t('None')}</p>;

  return (
    <Dialog title={t('Accept “{{name}}”?', { name: loop.title })} size="large">
      <Form
        problem={accepting.problem}
        onSubmit={() => accepting.run(accept)}
        buttons={
          <>
            <Button label={t('Not now')} run={close} autoFocus />
            <Button label={t('Accept')} look="primary" type="submit" isPending={accepting.isPending} />
          </>
        }
      >
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard has to scroll it */}
        <div className="fields" tabIndex={0}>
          <p className="muted">{t('It cannot run, even as a rehearsal, until you accept all of this.')}</p>
          <Section title={t('Commands')}>
            {commands.length === 0 ? (
              none
            ) : (
              <Facts rows={commands.map(({ name, value }) => [name, verbatim(value)])} />
            )}
          </Section>
          <Section title={t('Hosts that commands may reach')}>
            {hosts.length === 0 ? none : verbatim(hosts.join('\n'))}
          </Section>
          <Section title={t('Permissions')}>
            <PermissionsCard {...permissions} cannot={[]} />
          </Section>
          <Section title={t('Settings')}>
            {settings.length === 0 ? none : <Facts rows={settings.map(({ name, value }) => [name, value])} />}
          </Section>
          <Section title={t('Instructions')}>
            <p className="pre-wrap selectable">{instructions}</p>
          </Section>
        </div>
      </Form>
    </Dialog>
  );
}

function verbatim(text: string): ReactNode {
  return <code className="pre-wrap selectable">{text}</code>;
}
