// From asking for a run of a sealed loop to the start of the Claude Code that does its work. That holds a
// worker's start, the loop's discovery and the question of the CLI's version. The goal comes from the
// time that an empty utility process takes to run its first line, in an empty app, turn and turn about.
import { once } from 'node:events';
import { watch } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { api } from '../../harness/index.ts';
import { agentPath } from '../../stand-ins/model/index.ts';
import { median, note } from '../beside/compare.ts';
import { EMPTY_APP, LOOP_X, withLaunched } from '../beside/launch.ts';
import { withOwner, type Owner } from '../beside/owner.ts';
import type { Measure } from '../measure.ts';

const ROUNDS = 7;
const NAME = 'Run now to the agent’s start, for a feed digest (ms)';

export const measure: Measure = () =>
  withOwner((owner) =>
    withLaunched(owner.scratch, EMPTY_APP, ['--hidden', '--workers'], (emptyApp) =>
      withLaunched(owner.scratch, LOOP_X, ['--hidden'], async () => {
        await owner.started();
        const bell = await ringAtAgentStart(owner);
        const [empty, loopX]: [number[], number[]] = [[], []];
        for (let round = 0; round <= ROUNDS; round++) {
          emptyApp.nudge();
          empty.push(Number(await emptyApp.said('worker')));
          loopX.push(await timeRun(owner, bell));
        }
        // The first run holds the CLI's self-check, which is made once a version.
        note(NAME, loopX.slice(1), 'ms');
        note('  an empty utility process', empty.slice(1), 'ms');
        const goal = Math.round(2 * median(empty.slice(1)) + 100);
        return [{ name: NAME, value: median(loopX.slice(1)), goal }];
      }),
    ),
  );

/** Puts a script before the real CLI, which writes to the file returned when it is given a prompt. */
async function ringAtAgentStart({ scratch }: Owner): Promise<string> {
  const [bell, path] = [join(scratch.folder, 'bell'), join(scratch.folder, 'claude')];
  const script = `#!/bin/sh\ncase " $* " in *' -p '*) echo >> '${bell}';; esac\nexec '${agentPath('claude')}' "$@"\n`;
  await writeFile(bell, '');
  await writeFile(path, script, { mode: 0o700 });
  await api(scratch)('agent.set', { name: 'claude', path });
  return bell;
}

async function timeRun(owner: Owner, bell: string): Promise<number> {
  owner.publish('digest-1');
  const watcher = watch(bell);
  let elapsed: number | undefined;
  const start = performance.now();
  void once(watcher, 'change').then(() => (elapsed = performance.now() - start));
  await owner.run('digest-1').finally(() => watcher.close());
  if (elapsed === undefined) throw new Error('The run started no agent.');
  return elapsed;
}
