import type { ReactNode } from 'react';
import { AGENTS, type Usage } from '../../core/agents.ts';
import type { Receipt } from '../../core/api/runs.ts';
import type { EffectKind } from '../../core/effects.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { Figures, Scroller, Section } from '../components/layout.tsx';
import { Link } from '../components/link.tsx';
import { compact, cost, dotted, size } from '../words/format.ts';

const WRITTEN: Record<string, string> = {
  'issue.comment': phrase('Comment'),
  'issue.label': phrase('Label'),
  'branch.push': phrase('Branch'),
  'change.open': phrase('Merge request'),
  'change.reply': phrase('Reply'),
  'review.draft': phrase('Draft review'),
  'mail.label': phrase('Label'),
  'mail.draft': phrase('Draft'),
  'message.send': phrase('Message'),
  'chat.send': phrase('Message'),
  'chat.mark': phrase('Progress mark'),
} satisfies Record<EffectKind, string>;

export function ReceiptView({
  receipt: { read, sent, withheld, written, usage },
}: {
  receipt: Receipt;
}): ReactNode {
  return (
    <Scroller label={t('Receipt')}>
      <Figures
        figures={[
          [t('Tokens in'), compact(usage.inputTokens)],
          [t('Tokens out'), compact(usage.outputTokens)],
          [t('At list price'), cost(usage.costUsd)],
        ]}
      />
      <Lines title={t('Read')} lines={read.map(({ account, what }) => ({ text: what, aside: account }))} />
      <Lines
        title={t('Sent to an agent')}
        lines={sent.map((call) => ({
          text: dotted(
            call.purpose,
            AGENTS[call.agent].title,
            call.model,
            {
              sealed: t('No tools'),
              research: t('Web search only'),
              tools: t('Loop X’s tools only'),
              confined: t('In the sandbox'),
              full: t('In the sandbox'),
            }[call.mode],
            call.form,
          ),
          note: dotted(...call.given.map(({ what, bytes }) => `${what} (${size(bytes)})`)),
          aside: tokens(call.usage),
        }))}
      />
      <Lines title={t('Withheld')} lines={withheld.map(({ what, why }) => ({ text: what, note: why }))} />
      <Lines
        title={t('Written')}
        lines={written.map(({ account, kind, url }) => ({
          text: <Link url={url}>{t(WRITTEN[kind] ?? kind)}</Link>,
          aside: account,
        }))}
      />
    </Scroller>
  );
}

function tokens(usage: Usage | null): string {
  return usage
    ? t('{{count}} tokens', { count: compact(usage.inputTokens + usage.outputTokens) })
    : t('Use not reported');
}

function Lines({
  title,
  lines,
}: {
  title: string;
  lines: { text: ReactNode; note?: string; aside?: string }[];
}): ReactNode {
  return (
    <Section title={title}>
      <ul className="panel selectable">
        {lines.length === 0 && <li className="line muted">{t('Nothing')}</li>}
        {lines.map(({ text, note, aside }, index) => (
          <li key={index} className="line">
            <div className="grow">
              <p>{text}</p>
              <p className="muted small">{note}</p>
            </div>
            <span className="muted small">{aside}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
