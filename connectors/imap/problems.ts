import { z } from 'zod';
import { instant, MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError, type Problem } from '../../core/problem.ts';
import { clippedLine } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { problemOfFailure, unconfirmed } from '../http/problems.ts';

/** What imapflow hangs on its errors. The rest, which can hold the password or a draft, is never read. */
const ImapError = z.object({
  code: z.string().catch(''),
  responseStatus: z.string().catch(''),
  responseText: z.string().catch(''),
  serverResponseCode: z.string().catch(''),
  authenticationFailed: z.boolean().catch(false),
  tlsFailed: z.boolean().catch(false),
});

export interface Circumstances {
  readonly host: string;
  readonly proxy: string | undefined;
  readonly secrets: readonly string[];
  /** A write has left, so silence does not mean that nothing happened. */
  readonly wrote: boolean;
}

/** Whether the server itself said no, as opposed to saying nothing. */
export function wasDeclined(error: unknown): boolean {
  return /^(?:NO|BAD)$/.test(ImapError.safeParse(error).data?.responseStatus ?? '');
}

/** Whether a line, a literal or a whole answer passed its limit. */
export function isTooLarge(error: unknown): boolean {
  return ImapError.safeParse(error).data?.code.endsWith('TooLarge') ?? false;
}

export function messageGone(): never {
  return fail('not-found', t('That message is no longer where it was in the mailbox.'));
}

export function problemOfImap(error: unknown, { host, proxy, secrets, wrote }: Circumstances): Problem {
  if (error instanceof ProblemError) return error.problem;
  const facts = ImapError.parse(error instanceof Error ? error : {});
  if (wasDeclined(error) || facts.authenticationFailed || facts.code === 'ETHROTTLE') {
    return problemOfAnswer(facts, host, clippedLine(redact(facts.responseText, secrets), 200));
  }
  if (wrote) return unconfirmed(host);
  if (isTooLarge(error)) return problemOfFailure({ cause: 'too-large', sent: true }, host, proxy);
  if (/^ERR_SSL|EPROTO|GREETING_TIMEOUT/.test(facts.code) || (facts.tlsFailed && facts.code === '')) {
    return {
      kind: 'unreachable',
      message: t('No secure connection to {{host}} could be made.', { host }),
      fix: t('Check the port and the encryption: usually 993 with TLS, or 143 with STARTTLS.'),
    };
  }
  const cause = /TIMEOUT|TIMEDOUT/i.test(facts.code) ? 'timeout' : 'network';
  return problemOfFailure(
    { cause, sent: false, error: error instanceof Error ? error : undefined },
    host,
    proxy,
  );
}

function problemOfAnswer(facts: z.infer<typeof ImapError>, host: string, said: string): Problem {
  const values = { host, said: said || facts.responseStatus };
  const reason = `${facts.code} ${facts.serverResponseCode} ${said}`;
  // Servers turn a sign-in away when they are busy too, and that says nothing about the password.
  if (/THROTTLE|\bLIMIT\b|too many|bandwidth/i.test(reason)) {
    return {
      kind: 'rate-limited',
      message: t('{{host}} asks Loop X to slow down.', values),
      fix: t('Loop X waits and tries again.'),
      retryAt: instant(Date.now() + 5 * MINUTE),
    };
  }
  if (/UNAVAILABLE|SERVERBUG|INUSE|temporar|try again later/i.test(reason)) {
    return {
      kind: 'unavailable',
      message: t('{{host}} is having trouble ({{said}}).', values),
      fix: t('Loop X waits and tries again.'),
    };
  }
  if (facts.authenticationFailed) {
    return {
      kind: 'signed-out',
      message: t('{{host}} did not accept the address and password ({{said}}).', values),
      fix: t(
        'Most providers want an app password or authorization code, not your usual password. Check that IMAP is on, create one and save it in the account.',
      ),
    };
  }
  return {
    kind: 'forbidden',
    message: t('{{host}} does not allow this account to do that ({{said}}).', values),
    fix: t('Check that IMAP is on for the mailbox, and that it is not full.'),
  };
}
