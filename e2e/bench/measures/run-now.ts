// From asking for a run of a sealed loop to the start of the Claude Code that does its work. That holds a
// worker's start and the question of the CLI's version. It is taken for a loop that has nothing to fetch,
// and for one that first fetches and parses a feed from loopback. The goal comes from the time that an
// empty app's utility process takes to run its first line, measured turn and turn about.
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

const ROUNDS = 5;

export const measure: Measure = () =>
  withOwner((owner) =>
    withLaunched(owner.scratch, EMPTY_APP, ['--hidden', '--workers'], (emptyApp) =>
      withLaunched(owner.scratch, LOOP_X, ['--hidden'], async () => {
        await owner.started();
        const bell = await ringAtAgentStart(owner);
        await api(owner.scratch)('loop.add', {
          id: 'reminder',
          kind: 'custom',
          schedule: '0 0 29 2 *',
          instructions: 'Remind me to stand up.',
        });
        // The first run holds the CLI's self-check, which is made once a version.
        await owner.run('digest-1');

        const [empty, plain, feed]: [number[], number[], number[]] = [[], [], []];
        for (let round = 0; round < ROUNDS; round++) {
          emptyApp.nudge();
          empty.push(Number(await emptyApp.said('worker')));
          plain.push(await timeRun(owner, 'reminder', bell));
          owner.publish('digest-1');
          feed.push(await timeRun(owner, 'digest-1', bell));
        }
        note('An empty utility process', empty, 'ms');
        const goal = Math.round(2 * median(empty) + 100);
        return Object.entries({ 'with nothing to fetch': plain, 'after reading a feed': feed }).map(
          ([when, samples]) => {
            const name = `Run now to the agent’s start, ${when} (ms)`;
            note(name, samples, 'ms');
            return { name, value: median(samples), goal };
          },
        );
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

async function timeRun(owner: Owner, loop: string, bell: string): Promise<number> {
  const watcher = watch(bell);
  let elapsed: number | undefined;
  const start = performance.now();
  void once(watcher, 'change').then(() => (elapsed = performance.now() - start));
  await owner.run(loop).finally(() => watcher.close());
  if (elapsed === undefined) throw new Error('The run started no agent.');
  return elapsed;
}
