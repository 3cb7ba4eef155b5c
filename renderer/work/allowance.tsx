import type { ReactNode } from 'react';
import { Label, Meter } from 'react-aria-components';
import type { UsageWindow } from '../../core/agents.ts';
import type { AgentAllowance } from '../../core/api/agents.ts';
import { t } from '../../core/i18n/index.ts';
import { Notice } from '../components/notice.tsx';
import { usePreferences } from '../data/app-info.ts';
import { dotted, moment, percent } from '../words/format.ts';

/** A figure from before its window's reset says nothing about now. */
export function openWindows({ windows }: AgentAllowance): UsageWindow[] {
  return windows.filter(({ resetsAt }) => Date.parse(resetsAt) > Date.now());
}

/** How much of the subscription is used, and where the owner's reserve begins. */
export function Allowance({ agent }: { agent: AgentAllowance }): ReactNode {
  const { reservePercent } = usePreferences();
  const windows = openWindows(agent);
  return (
    <>
      {agent.limitedUntil && (
        <Notice
          tone="attention"
          text={t('{{agent}} is at its usage limit.', { agent: agent.title })}
          detail={t('Work resumes: {{when}}.', { when: moment(agent.limitedUntil) })}
        />
      )}
      {windows.length > 0 && (
        <div className="side-by-side">
          {windows.map(({ window, used, resetsAt }) => {
            const isInReserve = used * 100 >= 100 - reservePercent;
            return (
              <Meter key={window} className="stack tight" value={used * 100}>
                <span className="row-line">
                  <Label className="grow">{window === 'weekly' ? t('This week') : t('These 5 hours')}</Label>
                  <span className="strong">{t('{{share}} used', { share: percent(used) })}</span>
                </span>
                <span className="meter" data-tone={isInReserve ? 'attention' : 'running'}>
                  <span className="meter-reserve" style={{ width: `${reservePercent}%` }} />
                  <span className="meter-fill" style={{ width: `${Math.min(used, 1) * 100}%` }} />
                </span>
                <span className="muted small">
                  {dotted(
                    t('Resets: {{when}}', { when: moment(resetsAt) }),
                    isInReserve && t('Scheduled work waits'),
                  )}
                </span>
              </Meter>
            );
          })}
        </div>
      )}
    </>
  );
}
