import { watch } from 'node:fs';
import type { Context } from '../context.ts';
import { LOOPS_FILE, SIDE_FILE } from './file.ts';

/** Editors write in several steps, and a half-written file is not worth an alert. */
const SETTLE_MS = 200;

/** Only makes an edit show sooner: the file is also looked at on every tick and every call. */
export function watchLoopsFile({ platform, clock, log, wake }: Context): () => void {
  let cancel: (() => void) | undefined;
  const giveUp = (error: unknown): void => log.error('loops.json is not watched', { error: String(error) });
  try {
    // The folder is watched because editors replace the file.
    const watcher = watch(platform.dataFolder, { persistent: false }, (_event, name) => {
      if (name !== LOOPS_FILE && name !== SIDE_FILE) return;
      cancel?.();
      cancel = clock.after(SETTLE_MS, wake);
    }).on('error', giveUp);
    return () => {
      watcher.close();
      cancel?.();
    };
  } catch (error) {
    giveUp(error);
    return () => undefined;
  }
}
