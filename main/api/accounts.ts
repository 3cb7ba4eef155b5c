import type { accountCalls, AccountView } from '../../core/api/accounts.ts';
import { CONNECTORS } from '../../connectors/catalog.ts';
import { MINUTE } from '../../core/basics.ts';
import { Project } from '../../core/capabilities/issues.ts';
import { Peek, type Grant } from '../../core/connector.ts';
import { describeFields } from '../../core/fields.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { series, t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { checkTyped, type Draft } from '../accounts/draft.ts';
import { accountNamed, accountsNamed, connectorOf, requireFreeId, secretOf } from '../accounts/registry.ts';
import { reconnected, testAccount, tryAccount, tryPeek } from '../accounts/test.ts';
import { clearAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { deliver } from '../effects/deliver.ts';
import { journalMessage } from '../effects/door.ts';
import type { AccountRow } from '../ledger/accounts.ts';
import { everyAccount } from '../loops/kinds.ts';
import { nextTurn } from '../next-turn.ts';
import { leaveSignIn, signInView } from '../oauth/sign-ins.ts';
import { runJob } from '../supervisor/job.ts';
import { withoutStored } from '../vault/scrub.ts';

const READ_LIMIT = 3 * MINUTE;

export function accountHandlers(context: Context): Handlers<typeof accountCalls> {
  const { ledger, vault, loops, changes } = context;
  const readOnly = (id: string): Grant => ({ accounts: accountsNamed(ledger, [id]), effects: [] });

  function usedBy(id: string): string[] {
    const users = [...loops.all(), ...ledger.goals.unfinished().map(loopFor)];
    return users.flatMap((loop) => (everyAccount(loop).some((use) => use.id === id) ? [loop.id] : []));
  }

  function view(account: AccountRow): AccountView {
    const capabilities = [...(connectorOf(ledger, account.id)?.capabilities ?? [])];
    return {
      ...account,
      capabilities,
      parts: account.parts ?? [],
      hasSecret: vault.has(secretOf(account.id)),
      signIn: signInView(context, account.id),
      usedBy: usedBy(account.id),
    };
  }

  /** `check` runs again after the keychain has answered, which may be much later. */
  async function save(draft: Draft, check: () => void): Promise<AccountView> {
    check();
    const { account, secret } = await checkTyped(context, draft);
    const storeSecret = secret === undefined ? undefined : await vault.seal(secretOf(account.id), secret);
    ledger.transaction(() => {
      check();
      ledger.accounts.put(account);
      storeSecret?.();
    });
    changes.announce('accounts', 'status');
    reconnected(context, account.id);
    return view(account);
  }

  return {
    'account.types': () =>
      CONNECTORS.map(
        ({ type, name, summary, capabilities, settings, secret, guide, template, oauth, protection }) => ({
          type,
          name,
          summary,
          capabilities: [...capabilities],
          fields: describeFields(settings),
          secretLabel: secret?.label,
          secondSecretLabel: secret?.secondLabel,
          secondSecretHelp: secret?.secondHelp,
          guide: [...guide],
          template,
          provider: oauth?.provider,
          protection,
        }),
      ),
    'account.list': () => ledger.accounts.all().map(view),
    'account.add': (draft) => save(draft, () => requireFreeId(ledger.accounts.all(), draft.id)),
    'account.update': (draft) =>
      save(draft, () => {
        if (accountNamed(ledger, draft.id).type === draft.type) return;
        fail('invalid', t('An account’s type cannot change.'), {
          fix: t('Add a new account instead.'),
          path: 'type',
        });
      }),
    async 'account.try'(draft) {
      const { account, secret } = await checkTyped(context, draft);
      return tryAccount(context, account, secret);
    },
    'account.test': ({ id }) => testAccount(context, id),
    'account.remove'({ id, force }) {
      accountNamed(ledger, id);
      loops.refresh();
      const users = usedBy(id);
      if (users.length > 0 && !force) {
        fail('conflict', t('These loops use “{{id}}”: {{loops}}.', { id, loops: series(users) }), {
          fix: t('Change or remove them first.'),
        });
      }
      ledger.transaction(() => {
        ledger.accounts.remove(id);
        vault.remove(secretOf(id));
        leaveSignIn(context, id);
        clearAlerts(context, ({ problem }) => problem.account === id);
      });
      changes.announce('accounts', 'status');
    },
    async 'account.peek'({ id, from, to }) {
      const peek = await runJob(context, {
        name: 'account.peek',
        input: { account: id, from, to },
        grant: readOnly(id),
        limitMs: READ_LIMIT,
      });
      // Receiving many feeds' entries, masking them and passing them on would together stall main.
      await nextTurn();
      const masked = await withoutStored(vault, Peek, peek);
      await nextTurn();
      return masked;
    },
    async 'account.tryPeek'(draft) {
      const { account, secret } = await checkTyped(context, draft);
      return tryPeek(context, account, secret);
    },
    'account.projects': ({ id, search }) =>
      runJob(context, {
        name: 'account.projects',
        input: { account: id, search },
        grant: readOnly(id),
        limitMs: READ_LIMIT,
      }).then((projects) => withoutStored(vault, Project.array(), projects)),
    async notify({ account, text }) {
      accountNamed(ledger, account);
      await vault.openAll();
      // The owner asked for it now, so quiet hours do not hold it.
      const batch = journalMessage(context, account, {
        title: 'Loop X',
        summary: text,
        sections: [],
        urgency: 'urgent',
      });
      await deliver(context, batch.id);
      return {
        status: ledger.effects.get(batch.id)?.status ?? 'failed',
        problem: ledger.batches.get(batch.id)?.problem,
      };
    },
  };
}
