import { app, BrowserWindow, Menu, nativeTheme, screen } from 'electron';
import type { ApiEvent } from '../../../core/api/index.ts';
import { MINUTE } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import type { Dispatch } from '../../../core/protocol/rpc.ts';
import { assetFile, builtFile, hasDisplay } from '../bundle.ts';
import { textMenu } from '../menus/app-menu.ts';
import type { StoredSettings } from '../stored-settings.ts';
import type { System } from '../system/system.ts';
import { MINIMUM_SIZE, openingBounds } from './bounds.ts';
import { linkPage, type PageLink } from './bridge.ts';
import { HOME_PAGE } from './pages.ts';

/** The one window. Closing destroys it, which gives its memory back; the loops never needed it. */
export interface MainWindow {
  /** Opens it or brings it forward, and then carries out the command. */
  show(command?: ApiEvent): BrowserWindow;
  tell(event: ApiEvent): void;
  isOpen(): boolean;
}

export interface WindowParts {
  readonly dispatch: Dispatch;
  readonly settings: StoredSettings;
  readonly system: System;
  report(error: unknown): void;
}

export function createMainWindow(parts: WindowParts): MainWindow {
  let open: { window: BrowserWindow; page: PageLink } | undefined;

  nativeTheme.on('updated', () => open?.window.setBackgroundColor(surfaceColor()));

  return {
    show(command) {
      if (!hasDisplay()) {
        fail('unsupported', t('Loop X was started without a display, so it cannot open its window.'), {
          fix: t('Run loopx quit, then start it again from the desktop.'),
        });
      }
      if (!open) {
        const window = openWindow(parts).once('closed', () => (open = undefined));
        open = { window, page: linkPage(window.webContents, parts.dispatch) };
      }
      if (command) open.page.command(command);
      if (open.window.isMinimized()) open.window.restore();
      open.window.show();
      app.focus({ steal: true });
      return open.window;
    },
    tell: (event) => open?.page.tell(event),
    isOpen: () => open !== undefined,
  };
}

function openWindow({ settings, system, report }: WindowParts): BrowserWindow {
  const placement = settings.placement();
  const screens = screen.getAllDisplays().map(({ workArea }) => workArea);
  const window = new BrowserWindow({
    ...openingBounds(placement?.bounds, screen.getPrimaryDisplay().workArea, screens),
    ...system.windowFrame,
    minWidth: MINIMUM_SIZE.width,
    minHeight: MINIMUM_SIZE.height,
    title: app.name,
    icon: assetFile('icons', 'window.png'),
    // Shown at once in the page's own colour, which feels quicker than waiting for the first paint.
    backgroundColor: surfaceColor(),
    webPreferences: {
      preload: builtFile('preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      devTools: !app.isPackaged,
    },
  });
  if (placement?.maximized) window.maximize();

  window.on('close', () => {
    try {
      settings.savePlacement({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    } catch (error) {
      report(error);
    }
  });
  window.webContents.on('context-menu', (_, target) => {
    const items = textMenu(target, (word) => window.webContents.replaceMisspelling(word));
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
  recoverFromCrashes(window, report);
  window.loadURL(HOME_PAGE).catch(report);
  return window;
}

/** A page that dies is loaded again. One that keeps dying is closed, not left blank. */
function recoverFromCrashes(window: BrowserWindow, report: WindowParts['report']): void {
  let lastCrash = 0;
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit') return;
    report(new Error(`The window's page ended: ${reason}.`));
    const again = Date.now() - lastCrash < MINUTE;
    lastCrash = Date.now();
    // Navigating from inside this event crashes main.
    setImmediate(() => {
      if (window.isDestroyed()) return;
      if (again) window.close();
      else window.reload();
    });
  });
}

function surfaceColor(): string {
  return nativeTheme.shouldUseDarkColors ? '#19191c' : '#ffffff';
}
