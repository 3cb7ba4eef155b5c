import { z } from 'zod';
import { SECOND } from '../../core/basics.ts';
import type { Grant } from '../../core/connector.ts';
import { currentLanguage, t } from '../../core/i18n/index.ts';
import { WORKER_ROOM } from '../../core/limits.ts';
import { fail, Problem, ProblemError, toProblem } from '../../core/problem.ts';
import { createPeer } from '../../core/protocol/peer.ts';
import { caller, serve, type Handlers } from '../../core/protocol/rpc.ts';
import { hostCalls, workerCalls, type HostCalls, type WorkerCalls } from '../../core/protocol/worker.ts';
import { connectorNamed, secretOf } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { afterAwake } from '../time-limit.ts';
import { scrub, withoutStored } from '../vault/scrub.ts';
import { recordGroup, sweepGroups } from './process-groups.ts';

/** How long a worker gets to end its processes after `stop`, before it is killed and they are swept. */
const STOP_GRACE = 4 * SECOND;
const START_LIMIT = 60 * SECOND;

type JobName = Exclude<keyof WorkerCalls, 'brief' | 'stop'>;
export type Result<Name extends JobName> = z.output<WorkerCalls[Name]['output']>;

export interface Errand<Name extends JobName> {
  readonly input: z.input<WorkerCalls[Name]['input']>;
  /** What this job may ask of main, beyond its grant's secrets, masking, the proxy and process tracking. */
  readonly calls?: Partial<Handlers<HostCalls>>;
}

export interface Job<Name extends JobName> extends Errand<Name> {
  readonly name: Name;
  readonly grant: Grant;
  /** For each errand. */
  readonly limitMs?: number;
  readonly signal?: AbortSignal;
  /** Hears each errand's result, and may give the same worker another under the same grant. */
  readonly next?: (result: Result<Name>) => Promise<Errand<Name> | undefined>;
}

/** The worker ended, or never started, without answering. */
export class WorkerDied extends ProblemError {}

/** Gives one job to a new worker. When it returns or throws, the worker and its processes are gone. */
export async function runJob<Name extends JobName>(context: Context, job: Job<Name>): Promise<Result<Name>> {
  const { live, clock, log, vault } = context;
  if (live.quitting) fail('stopped', t('Loop X is quitting.'));
  const stop = new AbortController();
  const ended = Promise.withResolvers<void>();
  const task = { stop, ended: ended.promise };
  const groups = new Set<number>();
  const timeUp = (): void =>
    stop.abort(new ProblemError({ kind: 'timeout', message: t('It took too long, so Loop X gave up.') }));
  const startLimit = () => (job.limitMs === undefined ? undefined : afterAwake(clock, job.limitMs, timeUp));
  let cancelLimit = startLimit();
  async function next(result: Result<Name>): Promise<Errand<Name> | undefined> {
    cancelLimit?.();
    const errand = await job.next?.(result);
    cancelLimit = errand && startLimit();
    return errand;
  }
  const signal = job.signal ? AbortSignal.any([stop.signal, job.signal]) : stop.signal;
  live.jobs.add(task);
  try {
    return await converse(context, { ...job, next }, signal, groups);
  } catch (error) {
    const problem = signal.aborted ? whyStopped(signal) : scrub(Problem, toProblem(error), vault.known());
    log.error('job failed', { job: job.name, kind: problem.kind });
    throw error instanceof WorkerDied && !signal.aborted ? error : new ProblemError(problem);
  } finally {
    cancelLimit?.();
    await sweepGroups(context, groups).finally(() => {
      live.jobs.delete(task);
      ended.resolve();
    });
  }
}

async function converse<Name extends JobName>(
  context: Context,
  job: Job<Name>,
  signal: AbortSignal,
  groups: Set<number>,
): Promise<Result<Name>> {
  const { platform, clock } = context;
  const environment = await platform.environment();
  signal.throwIfAborted();

  const worker = platform.startWorker(job.name, environment);
  const basic = basicCalls(context, job.grant, groups);
  let answer = serve(hostCalls, basic, WORKER_ROOM);
  const peer = createPeer(
    (message) => worker.send(message),
    (name, input) => answer(name, input),
  );
  const call = caller(workerCalls, peer.dispatch);
  let death: Problem | undefined;
  const abandon = (message: string): void => peer.close((death ??= { kind: 'interrupted', message }));
  worker.onMessage(peer.receive);
  worker.onExit((code) => abandon(t('A worker ended unexpectedly, with code {{code}}.', { code })));

  let cancelGrace: (() => void) | undefined;
  const askToStop = (): void => {
    void peer.dispatch('stop', {});
    cancelGrace = clock.after(STOP_GRACE, () => peer.close(whyStopped(signal)));
  };
  signal.addEventListener('abort', askToStop);
  const cancelStartLimit = afterAwake(clock, START_LIMIT, () => abandon(t('A worker did not start.')));
  try {
    const { dataFolder, socketPath } = platform;
    await call('brief', {
      dataFolder,
      socketPath,
      environment,
      language: currentLanguage(),
      grant: job.grant,
    });
    cancelStartLimit();
    for (let errand: Errand<Name> = job; ;) {
      signal.throwIfAborted();
      answer = serve(hostCalls, { ...basic, ...errand.calls }, WORKER_ROOM);
      const result = await call(job.name, errand.input);
      // Between errands it may ask for nothing.
      answer = serve(hostCalls, {}, WORKER_ROOM);
      const following = await job.next?.(result);
      if (!following) return result;
      errand = following;
    }
  } catch (error) {
    throw death ? new WorkerDied(death) : error;
  } finally {
    signal.removeEventListener('abort', askToStop);
    cancelStartLimit();
    cancelGrace?.();
    peer.close(whyStopped(signal));
    worker.kill();
  }
}

function basicCalls(context: Context, grant: Grant, groups: Set<number>): Partial<Handlers<HostCalls>> {
  return {
    async secret({ account }) {
      const granted = grant.accounts.find(({ id }) => id === account);
      if (!granted) {
        fail('refused', t('This job may not use the account “{{account}}”.', { account }));
      }
      if (connectorNamed(granted.type).oauth) return context.accessToken(account);
      return (
        (await context.vault.read(secretOf(account))) ??
        fail('signed-out', t('The account “{{account}}” has no secret.', { account }), {
          fix: t('Enter it in Connectors.'),
          account,
        })
      );
    },
    mask: ({ text }) => withoutStored(context.vault, z.string(), text),
    proxy: ({ url }) => context.platform.proxyFor(url),
    async 'process.started'({ pid }) {
      groups.add(pid);
      await recordGroup(context, pid);
    },
    'process.ended'({ pid }) {
      if (groups.delete(pid)) context.ledger.processes.remove(pid);
    },
  };
}

function whyStopped({ reason }: AbortSignal): Problem {
  return reason instanceof ProblemError ? reason.problem : { kind: 'stopped', message: t('Stopped.') };
}
