import { statfsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog } from 'electron';
import { z } from 'zod';
import { SECOND } from '../../core/basics.ts';
import { diskFull, isFull } from '../../core/disk.ts';
import { t } from '../../core/i18n/index.ts';
import { describeProblem, ProblemError, toProblem } from '../../core/problem.ts';
import { hasDisplay } from './bundle.ts';
import { prepareDataFolder } from './data-folder.ts';
import type { Desktop } from './desktop.ts';
import type { AppLaunch } from './launch.ts';
import { doWithoutTurbofan } from './spare-memory.ts';
import { confinePages } from './window/confinement.ts';

/** Whatever has not stopped by then is left to the guards, and to the next start's sweep. */
const LONGEST_STOP = 15 * SECOND;

const OtherLaunch = z.object({ hidden: z.boolean() });

/** From the first line to the last: one instance, start-up, and a quit that stops the engine first. */
export function runApp(launch: AppLaunch): void {
  doWithoutTurbofan();
  // The terminal that started the app may be long gone, and a lost line is no reason to end.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  // Without a listener, Electron quits when the window closes.
  app.on('window-all-closed', () => undefined);
  start(launch).catch((error: unknown) => giveUp(error, launch));
}

/** All that comes before the first `await` has to run before Electron is ready. */
async function start(launch: AppLaunch): Promise<void> {
  const dataFolder = prepareDataFolder(homedir(), process.env.LOOPX_HOME);
  // The instance lock lives in the profile, which makes it one instance for each data folder.
  app.setPath('userData', join(dataFolder, 'profile'));
  app.setPath('crashDumps', join(dataFolder, 'profile', 'crashes'));
  if (!app.requestSingleInstanceLock({ hidden: launch.hidden })) {
    // The lock is a file, which a full disk refuses too.
    if (isFull(statfsSync(dataFolder))) throw new ProblemError(diskFull(dataFolder));
    process.stderr.write(`${t('Loop X is already running on this data folder.')}\n`);
    app.exit(0);
    return;
  }
  confinePages();

  const starting = app.whenReady().then(async () => {
    // Only now, because Electron installs handlers of its own on the way to `ready`.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit());
    const { startDesktop } = await import('./desktop.ts');
    return startDesktop(dataFolder, launch);
  });
  // A failed start is told of once, by the caller.
  const started = starting.catch(() => undefined);
  const open = (): void => void started.then((desktop) => desktop?.open());
  app.on('activate', open);
  app.on('second-instance', (_event, _argv, _folder, other) => {
    if (!OtherLaunch.safeParse(other).data?.hidden) open();
  });
  stopBeforeQuitting(started);
  await starting;
}

function stopBeforeQuitting(started: Promise<Desktop | undefined>): void {
  let stopping = false;
  // `will-quit` comes once the window has closed and saved its place.
  app.on('will-quit', (event) => {
    event.preventDefault();
    if (stopping) return;
    stopping = true;
    const stopped = started.then((desktop) => desktop?.stop());
    void Promise.race([stopped, sleep(LONGEST_STOP)]).finally(() => app.exit(0));
  });
}

async function giveUp(error: unknown, launch: AppLaunch): Promise<void> {
  const title = t('Loop X could not start.');
  const detail = describeProblem(toProblem(error));
  process.stderr.write(`${title} ${detail}\n`);
  // A command that asked for a hidden start is waiting for this process to end, and prints the line above.
  if (hasDisplay() && (!launch.hidden || launch.afterCrash)) {
    await app.whenReady();
    dialog.showErrorBox(title, detail);
  }
  app.exit(1);
}
