import { readMain, type App } from '../../harness/index.ts';

declare global {
  /** In main, while it is measured. */
  var memoryWatch: { kilobytes: number; timer: NodeJS.Timeout } | undefined;
}

/**
 * The most resident memory, in megabytes, while `work` ran. Main reads Electron's own figures, which costs
 * it time, so it does that rarely when it is measured itself.
 */
export async function peakMemory(
  { electron }: App,
  of: 'one worker' | 'main and workers',
  work: () => Promise<unknown>,
): Promise<number> {
  await readMain(() =>
    electron.evaluate(({ app }, isSum) => {
      clearInterval(globalThis.memoryWatch?.timer);
      const watch = { kilobytes: 0, timer: setInterval(sample, isSum ? 250 : 20) };
      globalThis.memoryWatch = watch;
      function sample(): void {
        const all = app.getAppMetrics();
        const workers = all.filter(({ serviceName }) => serviceName?.startsWith('node.'));
        if (workers.length === 0) return;
        const peaks = workers.map(({ memory }) => Math.max(memory.peakWorkingSetSize, memory.workingSetSize));
        const main = all.find(({ type }) => type === 'Browser')?.memory.workingSetSize ?? NaN;
        const totals = isSum ? [peaks.reduce((sum, peak) => sum + peak, main)] : peaks;
        watch.kilobytes = Math.max(watch.kilobytes, ...totals);
      }
    }, of === 'main and workers'),
  );
  await work();
  const kilobytes = await readMain(() =>
    electron.evaluate(() => {
      clearInterval(globalThis.memoryWatch?.timer);
      return globalThis.memoryWatch?.kilobytes;
    }),
  );
  if (!kilobytes) throw new Error('No worker was seen.');
  return (kilobytes * 1024) / 1e6;
}
