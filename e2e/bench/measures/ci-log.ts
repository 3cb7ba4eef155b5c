import { createScratch, launchApp, type App } from '../../harness/index.ts';
import { startGitLab } from '../../stand-ins/gitlab/index.ts';
import { startScriptedModel } from '../../stand-ins/model/index.ts';
import { peakMemory } from '../load/peak-memory.ts';
import { DIAGNOSIS, FAILURE } from '../load/script.ts';
import type { Figure, Measure } from '../measure.ts';

const MEGABYTES = 200;
const SHAPES = {
  'ordinary lines':
    '2026-01-05T10:00:00.1234567Z \u001b[32mCompiling\u001b[0m some-package v1.2.3 (/builds/app)\n',
  'one endless line': 'word ',
};

/** The peak resident memory of the real worker on a huge log, less its peak on a log of one line. */
export const measure: Measure = async () => {
  const scratch = await createScratch();
  try {
    const [gitlab, model] = await Promise.all([
      startGitLab(),
      startScriptedModel(() => ({ answer: DIAGNOSIS })),
    ]);
    scratch.defer(() => Promise.all([gitlab.stop(), model.close()]));
    const project = await gitlab.addProject('team/app');
    const app = await launchApp(scratch, { hidden: true });
    await app.api('agent.set', {
      name: 'claude',
      path: model.agentPath('claude'),
      env: model.agentEnv('claude'),
    });
    await app.api('account.add', {
      id: 'code',
      type: 'gitlab',
      settings: { url: gitlab.url },
      secret: gitlab.token,
    });
    await app.api('loop.add', { id: 'ci', kind: 'ci-doctor', use: ['code'], schedule: '0 0 29 2 *' });

    project.runPipeline({ jobs: [{ name: 'small', log: FAILURE }] });
    const baseline = await peakOfRun(app);
    const figures: Figure[] = [];
    for (const [name, unit] of Object.entries(SHAPES)) {
      project.runPipeline({ jobs: [{ name, log: () => hugeLog(unit) }] });
      const value = (await peakOfRun(app)) - baseline;
      figures.push({ name: `Extra memory for a ${MEGABYTES} MB job log of ${name} (MB)`, value, goal: 100 });
    }
    return figures;
  } finally {
    await scratch.cleanUp();
  }
};

async function* hugeLog(unit: string): AsyncIterable<Uint8Array> {
  const piece = Buffer.from(unit.repeat(Math.ceil(100_000 / unit.length)));
  for (let sent = 0; sent < MEGABYTES * 1e6; sent += piece.length) yield piece;
  yield Buffer.from(`${FAILURE}\n`);
}

function peakOfRun(app: App): Promise<number> {
  return peakMemory(app, 'one worker', async () => {
    const run = await app.api('run.wait', await app.api('run.start', { loop: 'ci' }));
    if (!JSON.stringify(run.items[0]?.detail ?? '').includes(FAILURE))
      throw new Error(`The log’s last line was not found. ${run.items[0]?.summary ?? run.reason}`);
  });
}
