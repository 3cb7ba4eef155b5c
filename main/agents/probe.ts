import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AGENTS, type AgentName, type AgentProbe, isMainAgent, notInstalled } from '../../core/agents.ts';
import type { AgentAllowance, AgentView } from '../../core/api/agents.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import { toProblem } from '../../core/problem.ts';
import { clearAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { runJob } from '../supervisor/job.ts';
import { agentSetup } from './setup.ts';

const PROBE_KEEPS = 10 * MINUTE;

export async function agentView(context: Context, name: AgentName, fresh: boolean): Promise<AgentView> {
  const probe = await (fresh ? probeNow(context, name) : lastProbe(context, name));
  const { modes, midTurn } = AGENTS[name];
  return {
    ...probe,
    ...context.ledger.agents.get(name),
    ...allowanceOf(context, name),
    modes: [...modes],
    midTurn,
  };
}

export function allowanceOf({ ledger, clock }: Context, name: AgentName): AgentAllowance {
  const now = instant(clock.now());
  const { windows, limitedUntil } = ledger.agents.get(name);
  return {
    name,
    title: AGENTS[name].title,
    windows: windows.filter(({ resetsAt }) => resetsAt > now),
    limitedUntil: limitedUntil && limitedUntil > now ? limitedUntil : undefined,
  };
}

/** Only the very first look is waited for. An old one is answered with, and renewed behind the scenes. */
function lastProbe(context: Context, name: AgentName): Promise<AgentProbe> {
  const { live, clock } = context;
  const last = live.probes.get(name);
  if (!last) {
    const probe = probeNow(context, name);
    live.probes.set(name, { at: clock.now(), probe });
    return probe;
  }
  if (clock.now() - last.at > PROBE_KEEPS) {
    live.probes.set(name, { ...last, at: clock.now() });
    void probeNow(context, name);
  }
  return last.probe;
}

async function probeNow(context: Context, name: AgentName): Promise<AgentProbe> {
  const { live, clock, changes } = context;
  const at = clock.now();
  const probe = await look(context, name).catch((error: unknown): AgentProbe => ({
    installed: false,
    signedIn: false,
    problem: toProblem(error),
  }));
  // A slow look must not replace one that began after it.
  if (live.quitting || (live.probes.get(name)?.at ?? 0) > at) return probe;

  live.probes.set(name, { at, probe: Promise.resolve(probe) });
  changes.announce('agents');
  if (probe.signedIn)
    clearAlerts(context, ({ problem }) => problem.agent === name && problem.kind === 'signed-out');
  return probe;
}

async function look(context: Context, name: AgentName): Promise<AgentProbe> {
  if (await isAbsent(context, name))
    return { installed: false, signedIn: false, problem: notInstalled(name) };
  return runJob(context, {
    name: 'agent.probe',
    input: { name },
    grant: { accounts: [], effects: [] },
    calls: { 'agent.setup': () => agentSetup(context, name) },
    limitMs: MINUTE,
  });
}

/** Most agents are not installed, and finding that out is not worth a worker each. */
async function isAbsent({ ledger, platform }: Context, name: AgentName): Promise<boolean> {
  const { path, envNames } = ledger.agents.get(name);
  if (isMainAgent(name) || path || envNames.includes('PATH')) return false;
  const { program } = AGENTS[name];
  const { PATH = '' } = await platform.environment();
  return !program || !PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
}
