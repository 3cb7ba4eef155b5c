import { DAY, HOUR, instant } from '../../core/basics.ts';
import type { RepositoryRef } from '../../core/bots/requests.ts';
import { BOT_KIND, BotSettings } from '../../core/bots/settings.ts';
import type { Spent } from '../../core/bots/wake.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail, type Problem } from '../../core/problem.ts';
import { hasCapability } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import type { SeatRow } from '../ledger/bots.ts';
import type { Ledger } from '../ledger/index.ts';

/** A bot as it stands now: the owner's entry in `loops.json`, and its seat in the ledger. */
export interface Bot {
  readonly id: string;
  readonly loop: LoopConfig;
  readonly settings: BotSettings;
  /** Its chat account. Empty when it has none, which keeps it from running. */
  readonly account: string;
  readonly seat: SeatRow;
}

export function isBot({ kind }: LoopConfig): boolean {
  return kind === BOT_KIND;
}

export function allBots(context: Context): Bot[] {
  return context.loops
    .all()
    .filter(isBot)
    .map((loop) => botOf(context, loop));
}

export function findBot(context: Context, id: string): Bot | undefined {
  const loop = context.loops.get(id);
  return loop && isBot(loop) ? botOf(context, loop) : undefined;
}

export function botNamed(context: Context, id: string): Bot {
  return (
    findBot(context, id) ??
    fail('not-found', t('There is no bot named “{{id}}”.', { id }), {
      fix: t('Check the id against the list of bots.'),
    })
  );
}

export function changeSeat(context: Context, id: string, change: Partial<SeatRow>): void {
  context.ledger.seats.put({ ...seatOf(context, id), ...change });
}

/** What only a bot's accounts can have wrong with them. */
export function botAccountProblem(ledger: Ledger, loop: LoopConfig): Problem | undefined {
  if (chatAccounts(ledger, loop).length > 1) {
    const fix = t('Add a bot for each.');
    return { kind: 'invalid', message: t('A bot has one chat account.'), fix, path: 'use' };
  }
  const index = repositoriesOf(ledger, loop).findIndex(
    ({ account }) => !codeAccounts(ledger, loop).includes(account),
  );
  if (index < 0) return undefined;
  return {
    kind: 'invalid',
    message: t('A repository’s account is not among those that the bot uses.'),
    fix: t('Let the bot use it, and name it beside the repository if there are several.'),
    path: `settings.repositories.${index}.account`,
  };
}

export function repositoriesOf(ledger: Ledger, loop: LoopConfig): RepositoryRef[] {
  return BotSettings.parse(loop.settings).repositories.map((entry) => ({
    project: entry.project,
    account: entry.account || onlyCodeAccount(ledger, loop),
  }));
}

/** Empty unless the loop has exactly one account that holds code. */
export function onlyCodeAccount(ledger: Ledger, loop: LoopConfig): string {
  const [only = '', ...others] = codeAccounts(ledger, loop);
  return others.length === 0 ? only : '';
}

export function spentBy({ ledger, clock }: Context, bot: string, person: string): Spent {
  const wakes = ledger.chatWakes
    .since(bot, instant(clock.now() - DAY))
    .filter((wake) => wake.person.id === person);
  return { day: wakes.length, hour: wakes.filter(({ at }) => at > instant(clock.now() - HOUR)).length };
}

function botOf(context: Context, loop: LoopConfig): Bot {
  const [account = ''] = chatAccounts(context.ledger, loop);
  const settings = BotSettings.parse(loop.settings);
  return { id: loop.id, loop, settings, account, seat: seatOf(context, loop.id) };
}

function seatOf({ ledger, clock }: Context, bot: string): SeatRow {
  const now = instant(clock.now());
  return (
    ledger.seats.get(bot) ??
    ledger.seats.put({ bot, channels: [], lastUsedAt: now, heardThrough: now, told: [] })
  );
}

function chatAccounts(ledger: Ledger, { use }: LoopConfig): string[] {
  return use.filter((id) => hasCapability(ledger, id, 'chat'));
}

function codeAccounts(ledger: Ledger, { use }: LoopConfig): string[] {
  return use.filter((id) => hasCapability(ledger, id, 'code'));
}
