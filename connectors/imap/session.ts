import { SECOND } from '../../core/basics.ts';
import type { MailAddress } from '../../core/capabilities/mail.ts';
import { ProblemError } from '../../core/problem.ts';
import type { ClientContext } from '../client.ts';
import { toAddress } from '../mail/headers.ts';
import { GuardedImap } from './guard.ts';
import type { ImapSettings } from './manifest.ts';
import { isTooLarge, problemOfImap } from './problems.ts';
import { routeTo, serverOf } from './server.ts';

const CONNECT_TIMEOUT = 15 * SECOND;
const VISIT_TIMEOUT = 120 * SECOND;
/** Servers allow few connections at once, so none is held while a model thinks. */
const IDLE_TIME = 10 * SECOND;
const MOST_ANSWER_BYTES = 16_000_000;

/** A signed-in connection, which one piece of work has to itself. */
export interface Visit {
  readonly imap: GuardedImap;
  readonly folders: Awaited<ReturnType<GuardedImap['findFolders']>>;
  readonly address: string;
  readonly aliases: readonly MailAddress[];
  readonly isGmail: boolean;
  /** Call it just before a write. From then on a lost connection means `unconfirmed`. */
  readonly beginWrite: () => void;
}

export type Session = <Result>(work: (visit: Visit) => Promise<Result>) => Promise<Result>;

/** Connects when there is work, runs one piece at a time, and throws only problems. */
export function createSession(
  context: ClientContext,
  settings: ImapSettings,
  timeout = VISIT_TIMEOUT,
): Session {
  const { account, signal } = context;
  const server = serverOf(settings);
  const user = settings.username || settings.address;
  let current: Pick<Visit, 'imap' | 'folders'> | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  async function visit<Result>(work: (visit: Visit) => Promise<Result>): Promise<Result> {
    clearTimeout(idle);
    const [pass, route] = [await context.secret(), await routeTo(server, settings.certificate, context)];
    if (!current?.imap.usable) current = undefined;
    const imap =
      current?.imap ?? new GuardedImap({ ...QUIET, ...route, auth: { user, pass } }, context.effects);
    const ended = AbortSignal.any([signal, AbortSignal.timeout(timeout)]);
    const close = (): void => imap.close();
    ended.addEventListener('abort', close);
    let wrote = false;
    try {
      ended.throwIfAborted();
      current ??= await signIn(imap);
      const isGmail = imap.capabilities.has('X-GM-EXT-1');
      return await work({
        ...current,
        address: settings.address,
        aliases: settings.aliases.map((alias) => toAddress('', alias)),
        isGmail,
        beginWrite: () => void (wrote = true),
      });
    } catch (error) {
      if (!current) close();
      if (!wrote) signal.throwIfAborted();
      const reason = isTooLarge(imap.brokenBy) ? imap.brokenBy : error;
      const cause = ended.aborted ? Object.assign(new Error('Timed out'), { code: 'ETIMEDOUT' }) : reason;
      const secrets = [
        pass,
        ...[pass, `\0${user}\0${pass}`].map((text) => Buffer.from(text).toString('base64')),
      ];
      const problem = problemOfImap(cause, { host: server.host, proxy: route.proxy, secrets, wrote });
      throw new ProblemError({ ...problem, account, host: server.host });
    } finally {
      ended.removeEventListener('abort', close);
      idle = setTimeout(signOut, IDLE_TIME).unref();
    }
  }

  function signOut(): void {
    const imap = current?.imap;
    current = undefined;
    imap?.logout().catch(() => imap.close());
  }

  return (work) => {
    const turn = queue.then(() => visit(work));
    queue = turn.catch(() => undefined);
    return turn;
  };
}

/** No log, and none of the extensions that imapflow would turn on by itself. */
const QUIET = {
  logger: false,
  disableAutoIdle: true,
  disableAutoEnable: true,
  disableCompression: true,
  disableBinary: true,
  clientInfo: { name: 'Loop X' },
  connectionTimeout: CONNECT_TIMEOUT,
  greetingTimeout: CONNECT_TIMEOUT,
  maxLiteralSize: MOST_ANSWER_BYTES,
  maxLineLength: MOST_ANSWER_BYTES,
  maxResponseSize: 2 * MOST_ANSWER_BYTES,
} as const;

async function signIn(imap: GuardedImap): Promise<Pick<Visit, 'imap' | 'folders'>> {
  await imap.connect();
  // NetEase opens no folder for a client that has not named itself after signing in.
  if (imap.capabilities.has('ID'))
    await imap.command('ID', ['name', 'Loop X', 'version', '1']).catch(() => undefined);
  return { imap, folders: await imap.findFolders() };
}
