import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fuses from '@electron/fuses';
import { execa } from 'execa';
import { loopx, ROOT } from '../harness/index.ts';
import { chromiumSwitches } from '../harness/programs.ts';
import { runSampleJob } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';

const MEGABYTE = 1024 * 1024;

// Outside the checkout, so that a package which was left out cannot be found in its node_modules.
let output = '';
const packaged = (...parts: string[]) =>
  join(output, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`, ...parts);

test.beforeAll(async () => {
  test.setTimeout(600_000);
  output = await mkdtemp(join(tmpdir(), 'loopx-package-'));
  await execa(process.execPath, [join(ROOT, 'scripts', 'dist.ts'), '--out', output]);
});
test.afterAll(() => rm(output, { recursive: true, force: true }));

test('has its fuses set', async () => {
  const wire = await fuses.getCurrentFuseWire(packaged('loop-x'));
  const isOn = (name: keyof typeof fuses.FuseV1Options) =>
    String.fromCharCode(wire[fuses.FuseV1Options[name]]) === '1';
  expect(isOn('RunAsNode')).toBe(false);
  expect(isOn('EnableNodeOptionsEnvironmentVariable')).toBe(false);
  expect(isOn('EnableNodeCliInspectArguments')).toBe(false);
  expect(isOn('GrantFileProtocolExtraPrivileges')).toBe(false);
  expect(isOn('EnableEmbeddedAsarIntegrityValidation')).toBe(true);
  expect(isOn('OnlyLoadAppFromAsar')).toBe(true);
});

test('adds less than 40 MB to Electron', async () => {
  const files = await readdir(packaged('resources'), { recursive: true });
  const sizes = await Promise.all(files.map(async (file) => (await stat(packaged('resources', file))).size));
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(40 * MEGABYTE);
});

test('runs the issues loop from an empty home folder, through --loopx', async ({ scratch }) => {
  test.slow();
  await rm(join(scratch.home, '.profile'));
  delete scratch.env.LOOPX_HOME;
  delete scratch.env.ELECTRON_OVERRIDE_DIST_PATH;
  const program = [packaged('loop-x'), ...chromiumSwitches(scratch.env), '--loopx'] as const;

  const run = await runSampleJob(
    (args, options) => loopx(scratch, args, { ...options, program }),
    join(scratch.folder, 'tally'),
  );
  expect(run.items.map(({ outcome }) => outcome)).toEqual(['fixed']);
  expect(await loopx(scratch, ['sample', '--json'], { program })).toMatchObject({ status: 0 });
});
