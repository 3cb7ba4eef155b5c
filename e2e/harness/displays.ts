import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { FullConfig } from '@playwright/test';

const DISPLAYS = 'LOOPX_TEST_DISPLAYS';

/** Windows on one display share its keyboard focus, so journeys run side by side only on displays of their own. */
export const HAS_OWN_DISPLAYS = process.platform === 'linux' && !process.env.DISPLAY;

/** Playwright's global set-up: one virtual display for each of its workers. */
export default async function startDisplays({ workers }: Pick<FullConfig, 'workers'>): Promise<() => void> {
  const servers: ChildProcess[] = [];
  const names: string[] = [];
  while (HAS_OWN_DISPLAYS && names.length < workers) {
    const server = spawn(
      'Xvfb',
      ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'],
      {
        stdio: ['ignore', 'pipe', 'ignore'],
      },
    );
    servers.push(server);
    await once(server, 'spawn');
    const { value: number } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    if (!number) throw new Error('Xvfb ended before it had a display.');
    names.push(`:${number}`);
  }
  process.env[DISPLAYS] = names.join();
  return () => servers.forEach((server) => server.kill());
}

export function ownDisplay(): string | undefined {
  return process.env[DISPLAYS]?.split(',')[Number(process.env.TEST_PARALLEL_INDEX ?? 0)] || undefined;
}
