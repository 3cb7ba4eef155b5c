import type { ReactNode } from 'react';
import type { Finding } from '../../core/api/status.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { api, isDesktop, openLink } from '../bridge/api.ts';
import { saveFile } from '../bridge/save-file.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { useAppInfo, useAppInfoQuery } from '../data/app-info.ts';
import { useTask } from '../data/use-task.ts';
import { FINDINGS } from '../words/states.ts';
import { ActionRow, PreferenceSwitch } from './preference.tsx';

export function Advanced(): ReactNode {
  const { info } = useAppInfo();
  const doctor = useTask<{ checks: Finding[] }>();
  return (
    <>
      {isDesktop && (
        <Section title={t('Other ways in')}>
          <div className="panel settings">
            <InstallCommand />
            <PreferenceSwitch
              name="browserTab"
              label={t('Allow a browser tab')}
              help={t('The same dashboard in your browser, reachable from this computer only.')}
            />
            {info?.preferences.browserTab && !info.problems.browserTab && (
              <ActionRow label={t('Sign in to the browser tab')} help={t('Each link works once.')}>
                <Button
                  label={t('Open in browser')}
                  run={async () => openLink((await api('app.browserLink', {})).url)}
                />
              </ActionRow>
            )}
          </div>
        </Section>
      )}
      <Section title={t('Troubleshooting')}>
        <div className="panel settings">
          <div className="stack">
            <ActionRow label={t('Health check')} help={t('Looks at everything that loops depend on.')}>
              <Button label={t('Check now')} run={() => doctor.run(() => api('doctor', {}))} />
            </ActionRow>
            <ProblemNotice problem={doctor.problem} />
            {doctor.data && <Findings findings={doctor.data.checks} />}
          </div>
          <ActionRow
            label={t('Diagnostics')}
            help={t('Versions, settings and recent logs, with no secret and none of your content.')}
          >
            <Button label={t('Export…')} run={exportDiagnostics} />
          </ActionRow>
        </div>
      </Section>
      <p className="muted small selectable">Loop X {info?.version}</p>
    </>
  );
}

function InstallCommand(): ReactNode {
  const { data: info, reload } = useAppInfoQuery();
  const install = useTask<{ path: string; advice?: string }>();
  const path = install.data?.path ?? info?.commandPath;
  return (
    <div className="stack">
      <ActionRow
        label={t('The loopx command')}
        help={
          path ? t('Installed at {{path}}', { path }) : t('Does from a terminal all that this window does.')
        }
      >
        <Button
          label={path ? t('Install again') : t('Install')}
          run={() => install.run(() => api('app.installCommand', {})).then(reload)}
        />
      </ActionRow>
      <ProblemNotice problem={install.problem} />
      {install.data?.advice && <Notice tone="attention" text={install.data.advice} />}
    </div>
  );
}

function Findings({ findings }: { findings: readonly Finding[] }): ReactNode {
  return (
    <ul className="findings selectable" aria-label={t('Health check')}>
      {findings.map(({ name, status, detail, fix }, index) => (
        <li key={index}>
          <Glyph {...FINDINGS[status]} />
          <div className="grow">
            <p>{name}</p>
            <p className="muted small">{sentences(detail, fix)}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}

async function exportDiagnostics(): Promise<void> {
  saveFile(await api('diagnostics', {}));
}
