import { z } from 'zod';
import { instant, DAY, MINUTE, SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError, type Problem } from '../../core/problem.ts';
import type { Failure, Reply } from './exchange.ts';

/** A problem that came with an HTTP status, for a client that knows what its service means by it. */
export class StatusError extends ProblemError {
  readonly status: number;

  constructor(problem: Problem, status: number) {
    super(problem);
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is StatusError {
  return error instanceof StatusError && statuses.includes(error.status);
}

export function unconfirmed(host: string): Problem {
  return {
    kind: 'unconfirmed',
    message: t('{{host}} did not confirm the write, so it may or may not have happened.', { host }),
    fix: t('Loop X does not send it again unless it can see that it is missing.'),
  };
}

export function notTheService(host: string): Problem {
  return {
    kind: 'invalid',
    message: t('{{host}} answered with a web page instead of the service’s API.', { host }),
    fix: t(
      'Check the account’s address, with any sub-path. If a sign-in page guards it, connect to the VPN.',
    ),
  };
}

export function unexpectedAnswer(host: string): Problem {
  return {
    kind: 'bad-answer',
    message: t('{{host}} answered in a form that Loop X does not understand.', { host }),
    fix: t('Check that the account’s address is the service’s own.'),
  };
}

/** For a reply that succeeded and is not what the service's API would send. */
export function unreadable(reply: Reply): Problem {
  return (isWebPage(reply) ? notTheService : unexpectedAnswer)(reply.url.host);
}

export function listTooLong(host: string): Problem {
  return {
    kind: 'bad-answer',
    message: t('A list on {{host}} is longer than Loop X reads.', { host }),
    fix: t('Check the address, or narrow down what is read there.'),
  };
}

export function isWebPage({ body }: Reply): boolean {
  return /^\s*</.test(body.subarray(0, 200).toString());
}

export function proxyWantsLogin({ error }: Failure): boolean {
  return error?.message.includes('(407)') ?? false;
}

/** For a read, or for a write that never left. */
export function problemOfFailure(failure: Failure, host: string, proxy: string | undefined): Problem {
  const { cause, error } = failure;
  if (cause === 'too-large') {
    return {
      kind: 'bad-answer',
      message: t('The answer from {{host}} is larger than Loop X accepts.', { host }),
      fix: t('Check the address, or narrow down what is read there.'),
    };
  }
  const unreachable = (message: string, fix: string): Problem => ({ kind: 'unreachable', message, fix });
  const code = z.object({ code: z.string() }).safeParse(error).data?.code ?? '';
  if (/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|ALTNAME/.test(code)) {
    return unreachable(
      t('The certificate of {{host}} is out of date or belongs to another name.', { host }),
      t('Check the address and this Mac’s clock, or tell the server’s administrator.'),
    );
  }
  if (/CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/.test(code)) {
    return unreachable(
      t('This Mac does not trust the certificate of {{host}}.', { host }),
      t('Add your organisation’s certificate authority to the Keychain, or paste it into the account.'),
    );
  }
  if (proxy) {
    const values = { host, proxy: new URL(proxy).host };
    return proxyWantsLogin(failure)
      ? unreachable(
          t('The proxy {{proxy}} asks for a name and password before it reaches {{host}}.', values),
          t('Put them into HTTPS_PROXY in your shell’s profile.'),
        )
      : unreachable(
          t('{{host}} cannot be reached through the proxy {{proxy}}.', values),
          t('Check that the proxy is running, or add the host to NO_PROXY.'),
        );
  }
  if (/^ERR_SSL|EPROTO/.test(code)) {
    return unreachable(
      t('No secure connection to {{host}} could be made.', { host }),
      t('Check the address’s port, and whether it should start with http:// instead.'),
    );
  }
  const fix = t('Check the address, the network and the VPN.');
  if (/ENOTFOUND|EAI_AGAIN/.test(code))
    return unreachable(t('The name {{host}} was not found.', { host }), fix);
  if (cause === 'timeout') return unreachable(t('{{host}} did not answer in time.', { host }), fix);
  return unreachable(t('{{host}} cannot be reached.', { host }), fix);
}

/** `said` is the service's own reason, already redacted. */
export function problemOfStatus(reply: Reply, said: string): Problem {
  const { status } = reply;
  const values = { host: reply.url.host, status, said: said || status };
  if (status === 429) {
    return {
      kind: 'rate-limited',
      message: t('{{host}} asks Loop X to slow down.', values),
      fix: t('Loop X waits and tries again.'),
      retryAt: instant(Date.now() + (retryAfter(reply) ?? MINUTE)),
    };
  }
  if (status >= 500 || status === 408) {
    const wait = retryAfter(reply);
    return {
      kind: 'unavailable',
      message: t('{{host}} is having trouble (HTTP {{status}}).', values),
      fix: t('Loop X waits and tries again.'),
      retryAt: wait === undefined ? undefined : instant(Date.now() + wait),
    };
  }
  if (status === 403 && isWebPage(reply)) {
    // This is how a firewall turns away a Mac that is off the VPN. It says nothing about the token.
    return {
      kind: 'unreachable',
      message: t('A gateway in front of {{host}} turned the request away.', values),
      fix: t('Check the address, the network and the VPN.'),
    };
  }
  if (isWebPage(reply)) return notTheService(values.host);
  if (status === 401) {
    return {
      kind: 'signed-out',
      message: t('{{host}} did not accept the token ({{said}}).', values),
      fix: t('It may be mistyped, expired or revoked. Create a new token and save it in the account.'),
    };
  }
  if (status === 403) {
    return {
      kind: 'forbidden',
      message: t('{{host}} does not allow this account to do that ({{said}}).', values),
      fix: t('Check the token’s permissions and your role in the project.'),
    };
  }
  if (status === 404 || status === 410) {
    return {
      kind: 'not-found',
      message: t('{{host}} has no such thing, or hides it from this account ({{said}}).', values),
      fix: t('Check the name, and that this account can see it.'),
    };
  }
  return {
    kind: status === 409 ? 'conflict' : 'invalid',
    message: t('{{host}} rejected the request ({{said}}).', values),
  };
}

/** Milliseconds, from seconds or a date, and never more than a day. */
export function retryAfter({ headers }: Reply): number | undefined {
  const value = headers['retry-after']?.trim() ?? '';
  const wait = /^\d+(?:\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), DAY);
}

const Reason = z
  .object({
    error_description: z.unknown(),
    message: z.unknown(),
    error: z.union([z.object({ message: z.string() }).transform(({ message }) => message), z.unknown()]),
  })
  .partial();

/** The reason in an error's body. */
export function reasonIn(reply: Reply): string {
  if (isWebPage(reply)) return '';
  const { data } = Reason.safeParse(jsonIn(reply));
  const reason = data?.error_description ?? data?.message ?? data?.error ?? reply.body.toString();
  return typeof reason === 'string' ? reason : JSON.stringify(reason);
}

export function jsonIn({ body }: Pick<Reply, 'body'>): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}
