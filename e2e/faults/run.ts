import type { Trial } from './matrix.ts';
import { openStage, type Stage } from './stage.ts';
import { runTrial } from './trial.ts';

/** Runs the trials on this many apps at once. Each app serves one scenario, until a trial fails on it. */
export async function runTrials(
  trials: readonly Trial[],
  apps: number,
  report: (trial: Trial, error?: unknown) => void,
): Promise<void> {
  const left = [...trials];
  const stages = new Set<Trial['scenario']>();

  /** Setting a stage costs about as much as a trial, so an app keeps to its scenario and avoids the others'. */
  function take(stage: Stage | undefined): Trial | undefined {
    const own = left.findIndex(({ scenario }) => scenario === stage?.scenario);
    const untouched = left.findIndex(({ scenario }) => !stages.has(scenario));
    const [trial] = left.splice(own === -1 ? untouched : own, 1);
    if (trial) stages.add(trial.scenario);
    return trial;
  }

  async function work(): Promise<void> {
    let stage: Stage | undefined;
    const close = async () => {
      await stage?.scratch.cleanUp();
      stage = undefined;
    };
    for (let trial = take(stage); trial; trial = take(stage)) {
      try {
        if (stage?.scenario !== trial.scenario) await close();
        stage ??= await openStage(trial.scenario);
        await runTrial(stage, trial);
        report(trial);
      } catch (error) {
        report(trial, error);
        await close().catch(() => (stage = undefined));
      }
    }
    await close();
  }

  await Promise.all(Array.from({ length: apps }, work));
}
