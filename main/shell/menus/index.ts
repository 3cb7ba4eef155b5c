import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, Menu, shell } from 'electron';
import type { Place } from '../../../core/api/app.ts';
import type { Api } from '../../../core/api/index.ts';
import { t } from '../../../core/i18n/index.ts';
import { toProblem } from '../../../core/problem.ts';
import { nextTurn } from '../../next-turn.ts';
import { coalesce } from '../coalesce.ts';
import type { System } from '../system/system.ts';
import type { MainWindow } from '../window/main-window.ts';
import { appMenu } from './app-menu.ts';
import { isRunning } from './presence.ts';
import { createTray } from './tray.ts';

/** The window asks for its own news at once. Doing this in the same turn would make one long stall of two. */
const AFTER_THE_WINDOW_MS = 150;

export interface Menus {
  /** Brings the tray and the Dock up to date. Cheap to call often. */
  refresh(): void;
  /** After the language has changed. */
  relabel(): void;
  /** Before the engine stops, so that nothing more is asked of it. */
  stop(): void;
}

export interface MenuParts {
  readonly api: Api;
  readonly window: MainWindow;
  readonly system: System;
  readonly dataFolder: string;
  report(error: unknown): void;
}

/** The tray, the Dock badge and the app menu: clients of the same API as the window. */
export function createMenus({ api, window, system, dataFolder, report }: MenuParts): Menus {
  const open = (place?: Place): void => void window.show(place && { type: 'navigate', place });

  // Every dialog is a sheet on the window. A free-standing one would halt main, and so the loops, on macOS.
  function attempt(action: Promise<unknown>): void {
    action
      .catch((error: unknown) => {
        const { message, fix = '' } = toProblem(error);
        return dialog.showMessageBox(window.show(), { type: 'warning', message, detail: fix });
      })
      .catch(report);
  }

  async function mayQuit(): Promise<boolean> {
    // An engine that cannot answer must not keep the owner from quitting.
    const loops = await api('loop.list', {}).catch(() => []);
    if (loops.length === 0) return true;
    const { response } = await dialog.showMessageBox(window.show(), {
      type: 'question',
      message: t('Quit Loop X and stop your loops?'),
      detail: loops.some(isRunning)
        ? t('The run in progress is interrupted, and resumes when you open Loop X. No loop runs until then.')
        : t('No loop runs until you open Loop X again. To keep them running, close the window instead.'),
      buttons: [t('Quit'), t('Cancel')],
      defaultId: 0,
      cancelId: 1,
    });
    return response === 0;
  }
  const quit = (): void => attempt(mayQuit().then((yes) => yes && app.quit()));

  const showInTray = createTray({
    now: Date.now,
    open,
    quit,
    pause: (scope) => attempt(api('pause', scope)),
    resume: (scope) => attempt(api('resume', scope)),
    run: (loop) => attempt(api('run.start', { loop })),
    stop: (id) => attempt(api('run.stop', { id })),
  });

  let isStopped = false;
  const refresh = coalesce(async () => {
    await sleep(AFTER_THE_WINDOW_MS);
    if (isStopped) return;
    const status = await api('status', {});
    const cards = status.reviewCount > 0 ? await api('review.list', {}) : [];
    await nextTurn();
    showInTray(status, cards);
    system.showReviewCount(status.reviewCount);
  }, report);

  function relabel(): void {
    const items = appMenu(
      { open, quit, send: window.show, showDataFolder: () => attempt(shell.openPath(dataFolder)) },
      { isMac: system.isMac, isPackaged: app.isPackaged },
    );
    Menu.setApplicationMenu(Menu.buildFromTemplate(items));
    refresh();
  }

  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  relabel();
  return { refresh, relabel, stop: () => void (isStopped = true) };
}
