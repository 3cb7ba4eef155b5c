import { nameCapabilities } from '../../core/capabilities/names.ts';
import type { Connection, Grant } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Caller } from '../../core/protocol/rpc.ts';
import type { Briefing, HostCalls } from '../../core/protocol/worker.ts';
import type { ProcessContext } from '../process/context.ts';

type Member = Exclude<keyof Connection, 'test' | 'peek'>;

/** A worker's means: its grant, and the line to main. */
export interface Job extends ProcessContext {
  readonly grant: Grant;
  readonly host: Caller<HostCalls>;
  connection(account: string): Promise<Connection>;
  capability<Name extends Member>(account: string, name: Name): Promise<NonNullable<Connection[Name]>>;
}

export function createJob(briefing: Briefing, host: Caller<HostCalls>, signal: AbortSignal): Job {
  const { dataFolder, socketPath, environment, grant } = briefing;
  const opened = new Map<string, Promise<Connection>>();

  async function open(id: string): Promise<Connection> {
    const account = grant.accounts.find((granted) => granted.id === id);
    if (!account) {
      fail('refused', t('This loop does not use the account {{id}}.', { id }), {
        fix: t('Add the account to the loop, or correct its name.'),
      });
    }
    const { connect } = await import('../../connectors/connect.ts');
    return connect(account, {
      effects: grant.effects,
      secret: () => host('secret', { account: id }),
      proxyFor: (url) => host('proxy', { url }),
      environment,
      signal,
    });
  }

  function connection(id: string): Promise<Connection> {
    const result = opened.get(id) ?? open(id);
    opened.set(id, result);
    return result;
  }

  return {
    dataFolder,
    socketPath,
    environment,
    signal,
    grant,
    host,
    connection,
    async capability(id, name) {
      const member = (await connection(id))[name];
      return member ?? lacks(id, name);
    },
    async track(pid) {
      await host('process.started', { pid });
      return () => host('process.ended', { pid });
    },
  };
}

function lacks(id: string, name: Member): never {
  const message =
    name === 'writer'
      ? t('The account “{{id}}” can only read.', { id })
      : t('The account “{{id}}” does not offer “{{capability}}”.', {
          id,
          capability: nameCapabilities(name),
        });
  return fail('invalid', message, { fix: t('Choose another account.') });
}
