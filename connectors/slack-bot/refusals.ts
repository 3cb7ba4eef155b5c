import { t } from '../../core/i18n/index.ts';
import { ProblemError, type Problem } from '../../core/problem.ts';
import { unconfirmed } from '../http/problems.ts';

/** Slack refuses inside an HTTP 200, with a code. */
export class Refusal extends ProblemError {
  readonly code: string;

  constructor(problem: Problem, code: string) {
    super(problem);
    this.code = code;
  }
}

/** For `catch`: these refusals mean that there is nothing to return. */
export function unless(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Refusal && codes.includes(error.code)) return undefined;
    throw error;
  };
}

const SIGNED_OUT = /^(?:invalid_auth|not_authed|token_(?:revoked|expired)|account_inactive)$/;
/** Slack says of these that part of the operation may have succeeded. */
const TROUBLE = /^(?:internal_error|fatal_error|service_unavailable|request_timeout)$/;

export function problemOfCode(
  { error: said, needed = '' }: { error: string; needed?: string },
  host: string,
  isWrite: boolean,
): Problem {
  const values = { host, said };
  if (SIGNED_OUT.test(said)) {
    return {
      kind: 'signed-out',
      message: t('{{host}} did not accept the token ({{said}}).', values),
      fix: t('Install the app again at api.slack.com/apps, and save both of its tokens in the account.'),
    };
  }
  if (said === 'missing_scope') {
    return {
      kind: 'forbidden',
      message: t('The Slack app lacks the scope {{needed}}.', { needed }),
      fix: t('Add it at api.slack.com/apps, then install the app again.'),
    };
  }
  if (said === 'not_in_channel' || said === 'channel_not_found') {
    return {
      kind: 'not-found',
      message: t('The bot is not in that channel.'),
      fix: t('Type /invite and the bot’s name in the channel.'),
    };
  }
  if (TROUBLE.test(said) && isWrite) return unconfirmed(host);
  const message = t('{{host}} rejected the request ({{said}}).', values);
  if (TROUBLE.test(said)) return { kind: 'unavailable', message };
  if (/^rate_?limited$/.test(said)) return { kind: 'rate-limited', message };
  return { kind: said.endsWith('_not_found') ? 'not-found' : 'invalid', message };
}
