import { type AgentName, AGENTS } from '../../core/agents.ts';
import { HOUR, instant, MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, type Problem, ProblemError } from '../../core/problem.ts';
import { clip, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { type Cli, type Failure, hasOwnKey } from './driver.ts';

/** What the drivers report, and what only the code around them can tell. */
export type Trouble =
  | Failure
  | { readonly kind: 'timeout' | 'interrupted' | 'bad-answer' }
  | { readonly kind: 'crashed'; readonly exitCode: number };

/** A CLI's words, fit to store and show. */
export function presentable({ ownerEnv }: Pick<Cli, 'ownerEnv'>, text: string, limit: number): string {
  return clip(redact(stripControls(text), Object.values(ownerEnv)).trim(), limit);
}

/** A CLI that refuses a flag or a setting says why and leaves before its first event. */
export function troubleOfExit(exitCode: number, stderr: string, hasSpoken: boolean): Trouble {
  const isRefusal = !hasSpoken && exitCode < 128 && stderr.trim() !== '';
  return isRefusal ? { kind: 'unsupported', why: stderr } : { kind: 'crashed', exitCode };
}

/** Failures that a sleep explains. A usage limit or a refused flag is as true after one as before. */
const CAUSED_BY_SLEEP: readonly Trouble['kind'][] = ['unreachable', 'unavailable', 'timeout', 'crashed'];

export function agentError(cli: Cli, trouble: Trouble, slept = false): ProblemError {
  const isExplained = slept && CAUSED_BY_SLEEP.includes(trouble.kind);
  return new ProblemError({
    ...describe(cli, isExplained ? { kind: 'interrupted' } : trouble),
    agent: cli.driver.name,
  });
}

export function refuseMode(name: AgentName): never {
  fail(
    'unsupported',
    t('{{agent}} cannot enforce the limits that this work needs.', { agent: AGENTS[name].title }),
    {
      fix: t('Choose another agent.'),
      agent: name,
    },
  );
}

// A problem can reach a digest, so none quotes the model or its service. Their words go to the timeline.
function describe(cli: Cli, trouble: Trouble): Problem {
  const agent = AGENTS[cli.driver.name].title;
  const command = cli.driver.signInCommand;
  const signIn = command
    ? t('Run {{command}} in Terminal and sign in.', { command })
    : t('Sign in to it, or set a key in Settings.');
  switch (trouble.kind) {
    case 'usage-limit':
      return {
        kind: 'usage-limit',
        message: t('{{agent}} has reached its usage limit.', { agent }),
        retryAt: instant(Math.max(trouble.resetsAt ?? Date.now() + HOUR, Date.now() + MINUTE)),
      };
    case 'signed-out':
      return hasOwnKey(cli)
        ? {
            kind: 'signed-out',
            message: t('The key that you set for {{agent}} was refused.', { agent }),
            fix: t('Replace it in Settings, or clear it to use your subscription.'),
          }
        : { kind: 'signed-out', message: t('{{agent}} is not signed in.', { agent }), fix: signIn, command };
    case 'unwanted-key':
      return {
        kind: 'signed-out',
        message: t('{{agent}} is signed in with an API key, which Loop X spends only if you set it here.', {
          agent,
        }),
        fix: t('Run {{command}} in Terminal and choose your subscription, or set a key in Settings.', {
          command: command ?? agent,
        }),
        command,
      };
    case 'unreachable':
      return {
        kind: 'unreachable',
        message: t('{{agent}} cannot reach its model.', { agent }),
        fix: t('Check the network, and your proxy if you use one.'),
      };
    case 'unavailable':
      return {
        kind: 'unavailable',
        message: t('The model behind {{agent}} is not answering properly.', { agent }),
      };
    case 'rate-limited':
      return { kind: 'rate-limited', message: t('{{agent}} was told to slow down.', { agent }) };
    case 'rejected':
      return {
        kind: 'unsupported',
        message: t('The service behind {{agent}} refused the request.', { agent }),
        fix: t(
          'The run’s timeline has its reason. Check the model in Settings, and that your plan includes it.',
        ),
      };
    case 'unsupported':
      return {
        kind: 'unsupported',
        message: t('{{agent}} {{version}} is not supported: {{why}}', {
          agent,
          version: cli.version,
          why: presentable(cli, trouble.why.replace(/WARNING: .*\n/g, ''), 400),
        }),
        fix: t('Update it and Loop X, or choose another agent.'),
      };
    case 'timeout':
      return { kind: 'timeout', message: t('{{agent}} did not finish in the time allowed.', { agent }) };
    case 'interrupted':
      return {
        kind: 'interrupted',
        message: t('The computer slept while {{agent}} was working.', { agent }),
      };
    case 'bad-answer':
      return {
        kind: 'bad-answer',
        message: t('{{agent}} twice gave an answer in the wrong shape.', { agent }),
      };
    case 'crashed':
      return {
        kind: 'internal',
        message: t('{{agent}} ended with exit code {{code}} and no answer.', {
          agent,
          code: trouble.exitCode,
        }),
        fix: t('The run’s timeline has its last words.'),
      };
  }
}
