import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Environment } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail, toProblem } from '../../../core/problem.ts';
import { SHARED_FOLDERS, type Confinement, type ProcessContext } from '../../process/context.ts';
import { type GuardedResult, runGuarded } from '../../process/guarded.ts';
import { quote } from '../../process/quote.ts';
import { serviceAddresses, serviceBridgeScript } from '../../process/service-bridge.ts';
import { isWithin } from '../folders.ts';
import { ownerPath } from '../git/run.ts';
import { borrowLibrary, libraryEntry } from './library.ts';

export interface SandboxedCommand {
  /** Bash, run in the worktree. */
  readonly script: string;
  readonly timeoutMs: number;
  /** What it may do in the worktree. Only Loop X's own git commands ask for other than `edit`. */
  readonly access?: 'read' | 'edit' | 'edit-with-git';
  readonly input?: string | Readable;
  onStdout?(text: string): void;
  onStderr?(text: string): void;
}

export type RunSandboxed = (
  context: ProcessContext,
  confinement: Confinement,
  command: SandboxedCommand,
) => Promise<GuardedResult>;

const CARRIED = 'LOOPX_INNER_';

/** Commands in one worktree take turns. Those in different ones run side by side. */
const queues = new Map<string, Promise<unknown>>();

/** Each command gets a proxy of its own, so nothing that outlives it can use a later one's hosts. */
export const runSandboxed: RunSandboxed = (context, confinement, command) => {
  const { worktree } = confinement;
  const result = Promise.resolve(queues.get(worktree)).then(() => runNow(context, confinement, command));
  const last: Promise<unknown> = result
    .catch(() => undefined)
    .then(() => queues.get(worktree) === last && queues.delete(worktree));
  queues.set(worktree, last);
  return result;
};

async function runNow(...[context, confinement, command]: Parameters<RunSandboxed>): Promise<GuardedResult> {
  context.signal.throwIfAborted();
  // On a Mac the library bars names such as `.vscode` everywhere below the current folder, which for an app
  // is `/`. Packages hold such names, and could not be installed.
  if (isWithin(process.cwd(), confinement.worktree)) process.chdir(helperFolder());
  const library = borrowLibrary();
  try {
    const wrapped = await library
      .wrap(rulesFor(context, confinement, command), innerScript(confinement, command.script))
      .catch((error: unknown) => refuseUnsandboxed(toProblem(error).message));
    // The outer shell is not confined, so neither the worktree nor the project's variables reach it.
    return await runGuarded(context, {
      ...command,
      command: '/bin/sh',
      args: ['-c', wrapped],
      cwd: '/',
      env: { PATH: ownerPath(context).join(':'), SHLVL: '2', ...carried(confinement.env) },
    });
  } finally {
    await library.release();
  }
}

export function refuseUnsandboxed(reason: string): never {
  fail(
    'unsupported',
    t('The sandbox does not work, so Loop X runs nothing in the project: {{reason}}', { reason }),
    {
      fix:
        process.platform === 'linux'
          ? t('Install bubblewrap, socat and ripgrep, and allow user namespaces.')
          : t('Install Loop X again.'),
    },
  );
}

/** Values travel under other names until they are inside, and so are never in an argument list. */
function carried(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [CARRIED + name, value]));
}

function innerScript({ worktree, ports }: Confinement, script: string): string {
  return `${serviceBridgeScript(ports)}
export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1
for loopx_name in \${!${CARRIED}@}; do
  export "\${loopx_name#${CARRIED}}=\${!loopx_name}"; unset "$loopx_name"
done
cd ${quote(worktree)} && exec /bin/bash --norc -c ${quote(script)}`;
}

/** The library's helper programs. In a packaged app they lie beside the archive, not in it. */
function helperFolder(): string {
  return join(dirname(libraryEntry()), '../vendor').replace(/\.asar(?=\/)/, '.asar.unpacked');
}

function rulesFor(
  { environment }: ProcessContext,
  { worktree, denied, readable, writable, hosts, ports, localServers }: Confinement,
  { access = 'edit' }: SandboxedCommand,
): SandboxRuntimeConfig {
  const literally = (paths: readonly string[]) => paths.map((path) => ({ path, literal: true as const }));
  const helpers = helperFolder();
  const proxy = (name: string) => environment[name] ?? environment[name.toLowerCase()] ?? '';
  return {
    filesystem: {
      denyRead: literally([...denied, ...SHARED_FOLDERS]),
      allowRead: literally([worktree, helpers, ...readable, ...writable]),
      allowWrite: literally(access === 'read' ? writable : [worktree, ...writable]),
      denyWrite: literally([...SHARED_FOLDERS, ...(access === 'edit' ? [join(worktree, '.git')] : [])]),
    },
    network: {
      allowedDomains: [...hosts, ...serviceAddresses(ports)],
      deniedDomains: [],
      allowLocalPorts: [...ports],
      allowLocalBinding: localServers ?? false,
      allowUnixSockets: [...writable],
      parentProxy: {
        http: proxy('HTTP_PROXY'),
        https: proxy('HTTPS_PROXY') || proxy('HTTP_PROXY'),
        noProxy: proxy('NO_PROXY'),
      },
    },
    // The library searches the current folder for names to guard, and no command can write there.
    mandatoryDenySearchDepth: 1,
    seccomp: { applyPath: join(helpers, 'seccomp', process.arch, 'apply-seccomp') },
    javaAgentJarPath: join(helpers, 'java-proxy-agent/srt-proxy-agent.jar'),
  };
}
