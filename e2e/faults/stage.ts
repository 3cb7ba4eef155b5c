import { api, createScratch, spawnApp, waitFor, type Scratch } from '../harness/index.ts';
import type { Loopback } from '../stand-ins/loopback.ts';
import { startScriptedModel, type Move } from '../stand-ins/model/index.ts';
import type { Watcher } from './moment.ts';
import type { Means, Scenario, Subject } from './scenarios/scenario.ts';
import { openTap, TAP_SCRIPT, type Tap } from './tap.ts';

/** What a trial puts between the app and its world. */
export interface Director {
  readonly watch: Watcher;
  /** Answers for the model, where the scenario's script is not to. */
  interrupt(): Move | undefined;
}

export const BYSTANDER: Director = { watch: async () => true, interrupt: () => undefined };

/** The real app with one scenario's world around it, for one trial after another. */
export interface Stage {
  readonly scenario: Scenario;
  readonly scratch: Scratch;
  readonly tap: Tap;
  director: Director;
  /** The name of each write that a service has applied. */
  readonly applied: string[];
  modelCalls(): number;
  main(): number;
  start(): void;
  answers(): Promise<unknown>;
  next(): Promise<Subject>;
}

export async function openStage(scenario: Scenario): Promise<Stage> {
  const scratch = await createScratch();
  try {
    return await furnish(scenario, scratch);
  } catch (error) {
    await scratch.cleanUp();
    throw error;
  }
}

async function furnish(scenario: Scenario, scratch: Scratch): Promise<Stage> {
  const call = api(scratch);
  let pid: number | undefined;
  const tap = await openTap(scratch.folder, (moment) => stage.director.watch(moment));
  const model = await startScriptedModel(async (conversation) => {
    if (!world.script || !(await stage.director.watch({ at: 'model' }))) return { hang: true };
    return stage.director.interrupt() ?? world.script(conversation);
  });
  scratch.defer(tap.close);
  scratch.defer(model.close);

  const stage: Stage = {
    scenario,
    scratch,
    tap,
    director: BYSTANDER,
    applied: [],
    modelCalls: () => model.requests.length,
    main: () => pid ?? Number.NaN,
    start: () => void ({ pid } = spawnApp(scratch, { preload: TAP_SCRIPT, env: tap.variables() })),
    answers: () => waitFor('the app to start', () => call('status', {}), 180_000),
    next: () => world.next(),
  };
  const use: Means['use'] = async (starting) => {
    const standIn = await starting;
    scratch.defer(standIn.stop);
    watchWrites(stage, standIn);
    return standIn;
  };

  stage.start();
  await stage.answers();
  if (!['none', 'runner'].includes(scenario.agent))
    await call('agent.set', {
      name: 'claude',
      path: model.agentPath('claude'),
      env: model.agentEnv('claude'),
    });
  const world = await scenario.open({ scratch, call, use });
  return stage;
}

function watchWrites(stage: Stage, standIn: Loopback): void {
  standIn.fault({
    kind: 'own',
    times: Infinity,
    async reply({ method, url, body, request }, usual) {
      const text = `${method} ${url.pathname} ${body.toString()}`;
      const write = stage.scenario.writes.find((one) => one.request.test(text))?.name;
      if (!write) return undefined;
      if (await stage.director.watch({ at: 'received', write })) {
        const reply = await usual();
        stage.applied.push(write);
        if (await stage.director.watch({ at: 'applied', write })) return reply;
      }
      request.socket.destroy();
      return { status: 502 };
    },
  });
}
