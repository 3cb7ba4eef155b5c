import { instant, MINUTE } from '../../core/basics.ts';
import { AccountTest, Peek, type Account } from '../../core/connector.ts';
import { Problem, ProblemError, toProblem } from '../../core/problem.ts';
import { clearAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { dropAccessToken } from '../oauth/tokens.ts';
import { endBackOff } from '../scheduler/power.ts';
import { runJob } from '../supervisor/job.ts';
import { scrub } from '../vault/scrub.ts';
import { accountNamed, connectorNamed } from './registry.ts';

const TEST_LIMIT = 2 * MINUTE;

/** Tests an account that need not be stored, with `secret` in place of the vault's. */
export async function tryAccount(context: Context, account: Account, secret?: string): Promise<AccountTest> {
  dropAccessToken(context, account.id);
  const test = await runJob(context, {
    name: 'account.test',
    input: { account: account.id },
    // A channel can be tested only by sending to it. No other test may write.
    grant: {
      accounts: [account],
      effects: connectorNamed(account.type).effects.filter((kind) => kind === 'message.send'),
    },
    calls: secret === undefined ? {} : { secret: () => secret },
    limitMs: TEST_LIMIT,
  }).catch((error: unknown): AccountTest => ({
    ok: false,
    missing: [],
    warnings: [],
    problem: toProblem(error),
  }));
  return scrub(AccountTest, test, [...context.vault.known(), ...(secret ? [secret] : [])]);
}

/** Peeks at an account that need not be stored. Unlike a test, it can send nothing. */
export async function tryPeek(context: Context, account: Account, secret?: string): Promise<Peek> {
  const typed = secret ? [secret] : [];
  const peek = await runJob(context, {
    name: 'account.peek',
    input: { account: account.id },
    grant: { accounts: [account], effects: [] },
    calls: secret === undefined ? {} : { secret: () => secret },
    limitMs: TEST_LIMIT,
  }).catch((error: unknown) => {
    throw new ProblemError(scrub(Problem, toProblem(error), typed));
  });
  return scrub(Peek, peek, [...context.vault.known(), ...typed]);
}

export async function testAccount(context: Context, id: string): Promise<AccountTest> {
  const { ledger, clock, changes } = context;
  const { type, settings } = accountNamed(ledger, id);
  const test = await tryAccount(context, { id, type, settings });
  const stored = accountNamed(ledger, id);
  const { parts = stored.parts, ...result } = test;
  ledger.accounts.put({ ...stored, parts, lastTest: { ...result, at: instant(clock.now()) } });
  changes.announce('accounts');
  if (test.ok) reconnected(context, id);
  return test;
}

/** The owner has put an account right: its alerts go, and what waited for it tries again. */
export function reconnected(context: Context, id: string): void {
  clearAlerts(context, ({ key, problem }) => problem.account === id && !key.startsWith('waiting:'));
  endBackOff(context);
}
