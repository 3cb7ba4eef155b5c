import type { App } from '../../harness/index.ts';

/**
 * The most resident memory, in megabytes, while `work` ran. Main reads Electron's own figures, which
 * costs it time, so it does that rarely when it is measured itself.
 */
export async function peakMemory(
  { electron }: App,
  of: 'one worker' | 'main and workers',
  work: () => Promise<unknown>,
): Promise<number> {
  const watch = await electron.evaluateHandle(({ app }, isSum) => {
    const state = { peak: 0, timer: setInterval(sample, isSum ? 250 : 20) };
    function sample(): void {
      const all = app.getAppMetrics();
      const workers = all.filter(({ serviceName }) => serviceName?.startsWith('node.'));
      if (workers.length === 0) return;
      const peaks = workers.map(({ memory }) => Math.max(memory.peakWorkingSetSize, memory.workingSetSize));
      const main = all.find(({ type }) => type === 'Browser')?.memory.workingSetSize ?? NaN;
      state.peak = Math.max(state.peak, ...(isSum ? [peaks.reduce((sum, peak) => sum + peak, main)] : peaks));
    }
    return state;
  }, of === 'main and workers');
  await work();
  const kilobytes = await watch.evaluate(({ peak, timer }) => {
    clearInterval(timer);
    return peak;
  });
  if (kilobytes === 0) throw new Error('No worker was seen.');
  return (kilobytes * 1024) / 1e6;
}
