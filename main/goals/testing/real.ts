import { join } from 'node:path';
import { createWorker } from '../../../workers/runtime/worker.ts';
import { git, makeRepository, scratchMachine, write } from '../../../workers/workspace/testing/project.ts';
import { testEngine } from '../../testing/engine.ts';

/** The product's own worker, in this process. */
export function startWorker() {
  let toMain;
  const peer = createWorker((message) => queueMicrotask(() => toMain(structuredClone(message))));
  return {
    send: (message) => queueMicrotask(() => peer.receive(structuredClone(message))),
    onMessage: (listener) => void (toMain = listener),
    onExit: () => undefined,
    kill: () => undefined,
  };
}

/** The real engine and workers, with real git and the real sandbox, and a goal `g` on these files. */
export async function realGoal(files, settings, { plain = false } = {}) {
  const { home, context } = scratchMachine();
  const repo = join(home, 'my project');
  if (plain) write(repo, files);
  else makeRepository(repo, files);
  const { dataFolder, socketPath, environment } = context;
  const app = await testEngine({ dataFolder, socketPath, startWorker, environment: async () => environment });
  const call = (name, input = {}) => app.api(`goal.${name}`, { id: 'g', ...input });
  const { branch } = await call('add', { settings: { objective: 'Make it add', repo, ...settings } });
  return {
    app,
    home,
    repo,
    branch,
    call,
    /** One turn with this runner. */
    async turn(runner) {
      if (runner) await call('update', { settings: { runner } });
      const result = await call('turn');
      return { ...result, ...result.results.at(-1) };
    },
    branches: () => git(repo, 'branch', '--format=%(refname:short)').split('\n'),
    onBranch: (path) => git(repo, 'show', `${branch}:${path}`),
  };
}
