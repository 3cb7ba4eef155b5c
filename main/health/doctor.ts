import { join } from 'node:path';
import { AgentName, isMainAgent } from '../../core/agents.ts';
import type { Finding } from '../../core/api/status.ts';
import { plural, sentences, series, t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { hasCapability } from '../accounts/registry.ts';
import { testAccount } from '../accounts/test.ts';
import { agentView } from '../agents/probe.ts';
import type { Context } from '../context.ts';
import type { AccountRow } from '../ledger/accounts.ts';
import { LEDGER_FILE } from '../ledger/index.ts';
import { isSound } from '../ledger/inspect.ts';
import { LOOPS_FILE } from '../loops/file.ts';
import { loopProblem } from '../loops/validate.ts';
import { oldJobs } from '../moving-in/python/edition.ts';
import { gitFinding, sandboxFinding } from './programs.ts';

const ACCOUNTS_AT_ONCE = 4;

/** Looks at all that a run depends on. It sends nothing and starts no model. */
export async function doctor(context: Context): Promise<{ ok: boolean; checks: Finding[] }> {
  const { live, ledger, platform } = context;
  if (!live.storage && !(await isSound(join(platform.dataFolder, LEDGER_FILE)))) ledger.condemn();
  // Every other check needs the ledger.
  if (live.storage) return { ok: false, checks: [trouble(t('Ledger'), live.storage.problem)] };
  const environment = await platform.environment();
  const checks = [
    ledgerFinding(context),
    await vaultFinding(context),
    ...loopFindings(context),
    ...oldJobFindings(environment.HOME),
    await gitFinding(environment, process.platform),
    sandboxFinding(environment, process.platform),
    ...(await Promise.all(AgentName.options.map((name) => agentFindings(context, name)))).flat(),
  ];
  const accounts = ledger.accounts.all();
  while (accounts.length > 0) {
    const some = accounts.splice(0, ACCOUNTS_AT_ONCE);
    checks.push(...(await Promise.all(some.map((account) => accountFinding(context, account)))));
  }
  return { ok: checks.every(({ status }) => status !== 'failed'), checks };
}

function ok(name: string, detail: string): Finding {
  return { name, status: 'ok', detail };
}

/** What nothing depends on yet is only a warning. */
function trouble(name: string, { message, fix }: Pick<Problem, 'message' | 'fix'>, matters = true): Finding {
  return { name, status: matters ? 'failed' : 'warning', detail: message, fix };
}

function ledgerFinding({ ledger }: Context): Finding {
  return ok(
    t('Ledger'),
    plural(ledger.runs.count(), 'Sound, with {{count}} run.', 'Sound, with {{count}} runs.'),
  );
}

async function vaultFinding({ vault }: Context): Promise<Finding> {
  await vault.check();
  await vault.openAll();
  const problem = vault.problem();
  return problem
    ? trouble(t('Vault'), problem, problem.kind === 'locked')
    : ok(t('Vault'), t('Secrets are stored encrypted.'));
}

function loopFindings({ loops, ledger }: Context): Finding[] {
  loops.refresh();
  const problem = loops.problem();
  const file = problem
    ? trouble(LOOPS_FILE, problem)
    : ok(LOOPS_FILE, plural(loops.all().length, 'It holds {{count}} loop.', 'It holds {{count}} loops.'));
  const broken = loops.all().flatMap((loop) => {
    const own = loopProblem(ledger, loop);
    return own ? [trouble(t('Loop {{id}}', { id: loop.id }), own)] : [];
  });
  return [file, ...broken];
}

function oldJobFindings(home: string | undefined): Finding[] {
  return oldJobs(home).map(({ message, fix, command }) =>
    trouble(t('The Python edition'), { message, fix: `${fix}\n${command}` }, false),
  );
}

/** An agent that is neither installed nor wanted is not worth a line. */
async function agentFindings(context: Context, name: AgentName): Promise<Finding[]> {
  const {
    title,
    installed,
    signedIn,
    version = '',
    foundAt = '',
    path,
    problem,
  } = await agentView(context, name, true);
  if (installed && signedIn && !problem) {
    const detail = version
      ? t('Version {{version}} at {{path}}, signed in.', { version, path: foundAt })
      : t('Found at {{path}}. Its login shows when a conversation starts.', { path: foundAt });
    return [ok(title, detail)];
  }
  const isUsed = context.loops
    .all()
    .some(({ agent, fallbackAgent }) => agent === name || fallbackAgent === name);
  if (!installed && !isUsed && !path && !isMainAgent(name)) return [];
  const message = installed ? t('It is not signed in.') : t('It is not installed.');
  return [trouble(title, problem ?? { message }, isUsed)];
}

async function accountFinding(context: Context, { id, lastTest }: AccountRow): Promise<Finding> {
  const name = t('Account {{id}}', { id });
  // Testing a channel would send a message to it, so its last test stands.
  const isChannel = hasCapability(context.ledger, id, 'notify');
  const test = isChannel ? lastTest : await testAccount(context, id);
  if (!test)
    return trouble(name, { message: t('It has not been tested.'), fix: t('Test it in Connectors.') }, false);
  if (test.problem) return trouble(name, test.problem, !isChannel);
  if (!test.ok)
    return trouble(name, {
      message: t('It lacks these permissions: {{names}}.', { names: series(test.missing) }),
    });
  if (test.warnings.length > 0) return trouble(name, { message: sentences(...test.warnings) }, false);
  return ok(name, test.identity ?? t('It works.'));
}
