import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { AGENTS } from '../../core/agents.ts';
import type { LoopKind, LoopView } from '../../core/api/loops.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { Source, SOURCES } from '../../core/loops/custom/sources.ts';
import type { Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Facts, Scroller, Section } from '../components/layout.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { RowContent, RowLink } from '../components/row.tsx';
import { draftOf } from '../forms/draft.ts';
import { BotNotices, BotRights } from '../kinds/bot/overview.tsx';
import { showTerms } from '../kinds/custom/terms.tsx';
import { CurrentRun } from '../today/running.tsx';
import { compact, dotted, listed, moment } from '../words/format.ts';
import { lastFailure, runResult, runState, WRITES } from '../words/states.ts';
import { RemedyButton } from '../work/remedy-button.tsx';
import { RunStrip } from '../work/run-strip.tsx';
import { PermissionsCard } from './permissions-card.tsx';

interface Props {
  readonly loop: LoopView;
  readonly kind: LoopKind | undefined;
  readonly promote: Command;
}

export function LoopOverview({ loop, kind, promote }: Props): ReactNode {
  const problem = loop.problem ?? (loop.current ? undefined : lastFailure(loop)?.problem);
  return (
    <Scroller label={t('Overview')}>
      <div className="stack">
        {problem && (
          <ProblemNotice problem={problem}>
            <RemedyButton problem={problem} />
            {loop.awaitsAcceptance && <Button label={t('Read and accept…')} run={() => showTerms(loop)} />}
          </ProblemNotice>
        )}
        <BotNotices loop={loop} />
        {loop.paused && (
          <Notice
            tone="paused"
            text={t('This loop is paused.')}
            detail={loop.pausedUntil && t('Work resumes: {{when}}.', { when: moment(loop.pausedUntil) })}
          >
            <Button label={t('Resume')} icon={Play} run={() => api('resume', { loop: loop.id })} />
          </Notice>
        )}
        {loop.writes === 'rehearse' && !loop.awaitsAcceptance && (
          <Notice
            tone="idle"
            text={t('This loop is rehearsing.')}
            detail={t('It does all the work and writes nothing until you turn it on.')}
          >
            <Button {...promote} />
          </Notice>
        )}
        {loop.current && (
          <div className="panel">
            <CurrentRun title={loop.title} run={loop.current} />
          </div>
        )}
        <Facts rows={factsOf(loop, kind)} />
      </div>
      {loop.bot && <BotRights loop={loop} />}
      <Section title={t('Permissions')}>
        <PermissionsCard {...loop.permissions} />
      </Section>
      {loop.recent.length > 0 && (
        <Section title={t('Recent runs')} actions={<RunStrip runs={loop.recent} />}>
          <div className="panel">
            {loop.recent.map((run) => (
              <RowLink key={run.id} to={{ screen: 'activity', id: run.id }}>
                <RowContent
                  lead={<Glyph {...runState(run)} />}
                  title={runResult(run)}
                  aside={moment(run.createdAt)}
                />
              </RowLink>
            ))}
          </div>
        </Section>
      )}
    </Scroller>
  );
}

function factsOf(loop: LoopView, kind: LoopKind | undefined): [string, ReactNode][] {
  const { agent, model, fallbackAgent, dailyItems, dailyTokens } = loop;
  const fields = kind?.fields ?? [];
  const { lists } = draftOf(fields, loop.settings);
  const entries = fields.map(({ key, label, fields: [first] = [] }): [string, ReactNode] => [
    t(label),
    first && listed(lists[key]?.flatMap(({ texts }) => texts[first.key] || []) ?? []),
  ]);
  const fallback = fallbackAgent && t('{{agent}} at the limit', { agent: AGENTS[fallbackAgent].title });
  const caps = dotted(
    dailyItems !== undefined && plural(dailyItems, '{{count}} item', '{{count}} items'),
    dailyTokens !== undefined && t('{{count}} tokens', { count: compact(dailyTokens) }),
  );
  return [
    [t('Next run'), !loop.paused && loop.nextAt && moment(loop.nextAt)],
    [t('Time zone'), loop.tz],
    [
      t('Source'),
      loop.kind === 'custom' && t(SOURCES[Source.catch('clock').parse(loop.settings.source)].label),
    ],
    [t('Works with'), listed(loop.use)],
    ...entries,
    [t('How it writes'), t(WRITES[loop.writes].label)],
    [t('Agent'), kind?.mode && dotted(AGENTS[agent].title, model, fallback)],
    [t('Daily limit'), caps],
    [t('Notify via'), listed(loop.notify) || t('This app only')],
  ];
}
