import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchContext } from '../process/testing/scratch.ts';
import { probeAgent } from './index.ts';
import { locate } from './locate.ts';
import { plant } from './testing/bench.ts';

/** A stand-in CLI at `place`, linked as `pi`, that counts its starts. */
function installedAt(place) {
  const { root, context } = scratchContext();
  const setup = { name: 'pi', path: join(root, 'pi'), env: {} };
  symlinkSync(join(root, place), setup.path);
  return {
    install: (lines) => plant(join(root, place), `#!/bin/sh\nprintf . >> ${root}/starts\n${lines}\n`, 0o755),
    version: async () => (await locate(context, setup)).version,
    probe: () => probeAgent(context, setup),
    starts: () => readFileSync(join(root, 'starts'), 'utf8').length,
    root,
  };
}

test('a program in an npm package is asked once for each installation, and by every probe', async () => {
  const cli = installedAt('lib/node_modules/pi/cli');
  cli.install('echo 1.0.0');
  expect([await cli.version(), await cli.version(), cli.starts()]).toEqual(['1.0.0', '1.0.0', 1]);
  cli.install('echo 1.0.1');
  expect([await cli.version(), await cli.version(), cli.starts()]).toEqual(['1.0.1', '1.0.1', 2]);
  expect([(await cli.probe()).version, cli.starts()]).toEqual(['1.0.1', 3]);
});

test.each(['shims/pi', 'node_modules/.bin/pi'])(
  '%s may be a shim, so it is asked every time',
  async (place) => {
    const cli = installedAt(place);
    cli.install(`cat ${cli.root}/chosen`);
    for (const version of ['1.0.0', '2.0.0']) {
      plant(join(cli.root, 'chosen'), version);
      expect(await cli.version()).toBe(version);
    }
  },
);
