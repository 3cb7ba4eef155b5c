import { type AgentName, AgentNeeds, AGENTS, type AgentSetup, isConfined } from '../../core/agents.ts';
import type { Environment } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';

interface AgentChange extends AgentNeeds {
  readonly name: AgentName;
  readonly path?: string | undefined;
  readonly model?: string | undefined;
  readonly env?: Environment | undefined;
}

function variableSecret(agent: AgentName, variable: string): string {
  return `agent/${agent}/${variable}`;
}

/** What the owner set for a CLI, with its variables from the vault. */
export async function agentSetup({ ledger, vault }: Context, name: AgentName): Promise<AgentSetup> {
  const row = ledger.agents.get(name);
  const { path, model, envNames } = row;
  const env: Environment = {};
  for (const variable of envNames) env[variable] = (await vault.read(variableSecret(name, variable))) ?? '';
  return { ...AgentNeeds.parse(row), name, path, model, env };
}

/** Changes what is given, all of it or nothing. An empty value clears it. */
export async function changeAgent({ ledger, vault }: Context, change: AgentChange): Promise<void> {
  refuseUnused(change);
  const { name, path, model, env = {} } = change;
  const writes: (() => void)[] = [];
  for (const [variable, value] of Object.entries(env)) {
    const secret = variableSecret(name, variable);
    writes.push(value ? await vault.seal(secret, value) : () => vault.remove(secret));
  }
  ledger.transaction(() => {
    for (const write of writes) write();
    const before = ledger.agents.get(name);
    const list = (key: keyof AgentNeeds) => {
      const entries = change[key] ?? before[key];
      return entries?.length ? entries : undefined;
    };
    ledger.agents.update(name, {
      args: list('args'),
      hosts: list('hosts'),
      loginFiles: list('loginFiles'),
      path: (path ?? before.path)?.trim() || undefined,
      model: (model ?? before.model)?.trim() || undefined,
      envNames: [...new Set([...before.envNames, ...Object.keys(env)])].filter(
        (variable) => env[variable] !== '',
      ),
      // Another key or model may have another allowance; the next call will tell.
      limitedUntil: undefined,
      windows: writes.length > 0 ? [] : before.windows,
    });
  });
}

/** A setting that would be stored and never used is a mistake to point out. */
export function refuseUnused(change: AgentChange): void {
  const agent = AGENTS[change.name].title;
  if (isConfined(change.name)) {
    if (!change.model?.trim()) return;
    fail('invalid', t('Loop X cannot choose the model of {{agent}}.', { agent }), {
      fix: t('Name it in the program’s arguments.'),
      path: 'model',
    });
  }
  const path = AgentNeeds.keyof().options.find((key) => change[key]?.length);
  if (path) fail('invalid', t('{{agent}} takes no arguments, hosts or login files.', { agent }), { path });
}
