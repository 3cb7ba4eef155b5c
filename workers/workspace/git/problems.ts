import type { GitRemote } from '../../../core/capabilities/code.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Problem } from '../../../core/problem.ts';
import { stripControls } from '../../../core/text/plain.ts';
import { redact } from '../../../core/text/secrets.ts';
import { isLocal, secretsOf } from './access.ts';

const NEVER_CONNECTED =
  /Could not resolve|Failed to connect|Couldn't connect|Connection refused|No route to host|Network is unreachable|CONNECT tunnel failed|from proxy after CONNECT/i;
const CUT_OFF =
  /hung up|disconnect|early EOF|Empty reply|Connection reset|Recv failure|Send failure|timed out|timeout|too slow|RPC failed|handshake|SSL_ERROR_SYSCALL|transfer closed/i;
const UNTRUSTED = /certificate (?:problem|verif|subject name)|SSL: no alternative certificate/i;
const MOVED_ON = /\[rejected\]|non-fast-forward|cannot lock ref|failed to update ref|currently checked out/;

/** Reads git's account of a failed exchange. A push that was cut off may still have arrived. */
export function remoteProblem(remote: GitRemote, action: 'read' | 'push', output: string): Problem {
  const lines = stripControls(redact(output, secretsOf(remote))).split('\n');
  const reason = lines
    .filter((line) => line.trim() && !/^(?:hint:|To |Done)|\d% \(|objects: \d|Total \d/.test(line))
    .join(' ')
    .slice(0, 500);
  const host = isLocal(remote) ? remote.url : new URL(remote.url).host;
  const status = Number(/(?:returned error:|HTTP) (\d{3})/.exec(output)?.[1]);
  const values = { host, reason };

  if (action === 'push' && MOVED_ON.test(output)) {
    return {
      kind: 'conflict',
      message: t('Someone else has moved or checked out the branch, so Loop X left it as it is.'),
      fix: t('Merge or delete that branch, then run the issue again.'),
    };
  }
  if (output.includes('[remote rejected]')) {
    return { kind: 'forbidden', message: t('{{host}} refused the push: {{reason}}', values) };
  }
  if (isLocal(remote)) {
    return {
      kind: 'project',
      message: t('Git could not use the repository at {{host}}: {{reason}}', values),
      fix: t('Check that the folder is still there and is a git repository.'),
    };
  }
  if (NEVER_CONNECTED.test(output)) return unreachable(host);
  if (UNTRUSTED.test(output)) {
    return {
      kind: 'invalid',
      message: t('Git does not trust the certificate of {{host}}.', values),
      fix: t('Add its certificate authority to the account.'),
    };
  }
  if (status === 401 || /Authentication failed|could not read (?:Username|Password)/.test(output)) {
    return {
      kind: 'signed-out',
      message: t('{{host}} did not accept the token for git.', values),
      fix: t('Give the account a new token.'),
    };
  }
  if (status === 403) {
    return {
      kind: 'forbidden',
      message: t('{{host}} does not let this account do that: {{reason}}', values),
      fix: t('Give the token access to the repository, and the account a role that may push.'),
    };
  }
  if (status === 404 || /repository '.*' not found/.test(output)) {
    return {
      kind: 'not-found',
      message: t('{{host}} has no such repository, or hides it from this account.', values),
      fix: t('Check the project’s name and the account’s access.'),
    };
  }
  if (status === 429)
    return { kind: 'rate-limited', message: t('{{host}} asks Loop X to wait.', values), host };
  if (status >= 300 && status < 400) {
    return {
      kind: 'refused',
      message: t('{{host}} sent git to another address, and Loop X does not take a token there.', values),
      fix: t('Use the project’s current address.'),
    };
  }
  // "unable to access" is git's wording for the first request, before anything was sent.
  if (action === 'push' && !output.includes('unable to access')) {
    return { kind: 'unconfirmed', message: t('{{host}} did not confirm the push: {{reason}}', values), host };
  }
  if (status >= 500) {
    return {
      kind: 'unavailable',
      message: t('{{host}} answered git with an error: {{reason}}', values),
      host,
    };
  }
  if (CUT_OFF.test(output)) return unreachable(host);
  return { kind: 'project', message: t('Git failed: {{reason}}', values) };
}

function unreachable(host: string): Problem {
  return {
    kind: 'unreachable',
    message: t('{{host}} cannot be reached.', { host }),
    fix: t('Check the network or the VPN.'),
    host,
  };
}
