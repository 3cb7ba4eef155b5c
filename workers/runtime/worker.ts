import { setLanguage, t } from '../../core/i18n/index.ts';
import { WORKER_ROOM } from '../../core/limits.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { createPeer, type Envelope, type Peer } from '../../core/protocol/peer.ts';
import { caller, serve } from '../../core/protocol/rpc.ts';
import { hostCalls, workerCalls } from '../../core/protocol/worker.ts';
import { createJob, type Job } from './job.ts';

// A worker lives for one job, so it loads only that job's code.
const accounts = () => import('../jobs/accounts.ts');
const effects = () => import('../jobs/effects.ts');
const projects = () => import('../jobs/projects.ts');
const signIns = () => import('../jobs/sign-in.ts');

/** The worker's end of its channel to main. */
export function createWorker(send: (message: Envelope) => void): Peer {
  const stopper = new AbortController();
  let briefed: Job | undefined;
  const job = (): Job => briefed ?? fail('internal', 'A job arrived before its briefing.');

  const peer: Peer = createPeer(
    send,
    serve(
      workerCalls,
      {
        async brief(briefing) {
          briefed = createJob(briefing, caller(hostCalls, peer.dispatch), stopper.signal);
          await setLanguage(briefing.language);
        },
        stop: () => stopper.abort(new ProblemError({ kind: 'stopped', message: t('The run was stopped.') })),
        run: async (input) => (await import('../jobs/run.ts')).runLoop(job(), input),
        act: async (input) => (await import('../jobs/act.ts')).act(job(), input),
        'bot.answer': async ({ conversation, ...run }) =>
          (await import('../bots/answer.ts')).answerThread(job(), run, conversation),
        'assistant.talk': async ({ agent }) => (await import('../assistant/talk.ts')).talk(job(), agent),
        'chat.listen': async ({ bots }) => (await import('../bots/listen.ts')).listen(job(), bots),
        'chat.channels': async ({ account }) => (await job().capability(account, 'chat')).channels(),
        'effects.perform': async (input) => (await effects()).performEffects(job(), input),
        'effect.lookUp': async (deed) => (await effects()).lookUpEffect(job(), deed),
        'account.test': async ({ account }) => (await accounts()).testAccount(job(), account),
        'account.peek': async ({ account, ...range }) => (await job().connection(account)).peek(range),
        'account.projects': async ({ account, search }) =>
          (await job().capability(account, 'issues')).projects(search),
        'signIn.browser': async (input) => (await signIns()).signInThroughBrowser(job(), input),
        'signIn.refresh': async (input) => (await signIns()).refreshSignIn(job(), input),
        'agent.probe': async ({ name }) => {
          const { probeAgent } = await import('../agents/index.ts');
          return probeAgent(job(), await job().host('agent.setup', { name }));
        },
        'project.suggest': async (input) => (await projects()).suggestForProject(job(), input),
        'project.test': async (input) => (await projects()).testProject(job(), input),
        'goal.lend': async (input) => (await import('../goals/turn.ts')).lend(job(), input),
        'worktrees.tidy': async ({ discard }) => (await projects()).tidy(job(), discard),
      },
      WORKER_ROOM,
    ),
  );
  return peer;
}
