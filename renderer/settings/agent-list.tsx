import { RotateCw } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { type AgentMode, type AgentName, isConfined, isMainAgent } from '../../core/agents.ts';
import type { AgentView } from '../../core/api/agents.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { showDialog } from '../components/dialogs.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { Fold } from '../components/layout.tsx';
import { Link } from '../components/link.tsx';
import { Logo } from '../components/logo.tsx';
import { QueryProblem, Working } from '../components/notice.tsx';
import { RowContent } from '../components/row.tsx';
import { attempt } from '../components/toasts.tsx';
import { useAgents } from '../data/queries.ts';
import { dotted } from '../words/format.ts';
import type { State } from '../words/states.ts';
import { Allowance, openWindows } from '../work/allowance.tsx';
import { AgentEditor } from './agent-editor.tsx';

const GUIDES: Record<AgentName, string> = {
  claude: 'https://code.claude.com/docs/en/setup',
  codex: 'https://developers.openai.com/codex/cli',
  pi: 'https://pi.dev',
  opencode: 'https://opencode.ai/docs',
  gemini: 'https://geminicli.com/docs',
  cursor: 'https://cursor.com/docs/cli/acp',
  grok: 'https://x.ai/cli',
  antigravity: 'https://antigravity.google/docs/ide/extensions',
  acp: 'https://agentclientprotocol.com',
};

export function CheckAgain({ look }: { look?: 'quiet' }): ReactNode {
  const { reload } = useAgents();
  return (
    <Button
      label={t('Check again')}
      icon={RotateCw}
      look={look}
      run={() => api('agent.list', { fresh: true }).then(reload)}
    />
  );
}

/** The others wait in a fold until they are installed or set up. */
function isListed({ name, installed, path }: AgentView): boolean {
  return isMainAgent(name) || installed || path !== undefined;
}

/** `mode` keeps to the agents that can enforce it. */
export function AgentList({ mode }: { mode?: AgentMode }): ReactNode {
  const query = useAgents();
  const { reload } = query;
  const agents = query.data?.filter(({ modes }) => !mode || modes.includes(mode)) ?? [];
  const listed = agents.filter(isListed);
  const others = agents.filter((agent) => !isListed(agent));
  const hasProblem = listed.some(({ problem }) => problem);
  // The fix is made in another app, so coming back is the moment to look again.
  useEffect(() => {
    if (!hasProblem) return undefined;
    const look = (): void => void attempt(() => api('agent.list', { fresh: true }).then(reload));
    window.addEventListener('focus', look);
    return () => window.removeEventListener('focus', look);
  }, [hasProblem, reload]);

  return (
    <div className="stack">
      <QueryProblem query={query} />
      {!query.data && !query.problem && <Working text={t('Looking for agents…')} />}
      {listed.map((agent) => (
        <Agent key={agent.name} agent={agent} />
      ))}
      {others.length > 0 && (
        <Fold summary={t('Other agents')}>
          <div className="panel">
            {others.map((agent) => (
              <OtherAgent key={agent.name} agent={agent} />
            ))}
          </div>
        </Fold>
      )}
    </div>
  );
}

function stateOf({ installed, signedIn, login, problem }: AgentView): State {
  if (!installed) return { tone: 'skipped', word: phrase('Not found') };
  if (!signedIn) return { tone: 'attention', word: phrase('Not signed in') };
  if (problem) return { tone: 'failed', word: phrase('Not working') };
  return { tone: 'good', word: login ? phrase('Ready') : phrase('Found') };
}

function purposeOf({ name, modes }: AgentView): string {
  if (isConfined(name)) return t('Confined conversations only');
  return modes.includes('full') ? t('Loops and conversations') : t('Conversations only');
}

function OtherAgent({ agent }: { agent: AgentView }): ReactNode {
  return (
    <section className="line agent" aria-label={agent.title}>
      <RowContent lead={<Logo name={agent.name} />} title={agent.title} note={purposeOf(agent)} />
      <Link url={GUIDES[agent.name]}>{t('Set-up guide')}</Link>
      <Button label={t('Options…')} run={() => showDialog(<AgentEditor agent={agent} />)} />
    </section>
  );
}

function Agent({ agent }: { agent: AgentView }): ReactNode {
  const { name, title, version, login, model, problem } = agent;
  const paidBy = login && (login === 'key' ? t('Uses your key') : t('Uses your subscription'));
  return (
    <section className="panel" aria-label={title}>
      <div className="line agent">
        <RowContent
          lead={<Logo name={name} />}
          title={title}
          note={dotted(version, paidBy, model, purposeOf(agent))}
        />
        <StateLabel {...stateOf(agent)} />
        <Button label={t('Options…')} run={() => showDialog(<AgentEditor agent={agent} />)} />
      </div>
      {problem && (
        <div className="line agent-fix selectable">
          <p className="grow muted">{problem.fix ?? problem.message}</p>
          <Link url={GUIDES[name]}>{t('Set-up guide')}</Link>
          {problem.command && <CopyButton label={t('Copy command')} text={problem.command} />}
        </div>
      )}
      {(openWindows(agent).length > 0 || agent.limitedUntil) && (
        <div className="panel-body">
          <Allowance agent={agent} />
        </div>
      )}
    </section>
  );
}
