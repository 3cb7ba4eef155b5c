import { goalCalls } from '../../core/api/goals.ts';
import { scriptedGoal } from '../../main/goals/testing/scripted.ts';
import { standInApp } from './terminal.ts';

/** A native goal `g` in the real engine, with a stand-in worker, behind the real socket. */
export async function goalBehindSocket(settings = {}) {
  const goal = await scriptedGoal({ native: true, ...settings });
  const reached = [];
  const forward = (name) => (input) => {
    reached.push(name);
    return goal.app.api(name, input);
  };
  const handlers = Object.fromEntries(Object.keys(goalCalls).map((name) => [name, forward(name)]));
  const { env, close } = await standInApp(handlers);
  return {
    ...goal,
    env,
    reached,
    async reopen() {
      await close();
      await goal.app.restart();
      await standInApp(handlers, env.LOOPX_HOME);
    },
  };
}
