import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { app, nativeTheme, Notification } from 'electron';
import { appCalls } from '../../core/api/app.ts';
import { apiCalls, type ApiEvent } from '../../core/api/index.ts';
import { SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Preferences } from '../../core/preferences.ts';
import { caller, serve, type Dispatch } from '../../core/protocol/rpc.ts';
import { serveSocket } from '../transports/socket.ts';
import { appHandlers } from './app-handlers.ts';
import { builtFile, hasDisplay } from './bundle.ts';
import { watchForFaults } from './faults.ts';
import type { AppLaunch } from './launch.ts';
import { createMenus } from './menus/index.ts';
import { createPlatform } from './platform/index.ts';
import { createNotifier } from './platform/notifications.ts';
import { applyAppearance, createPreferenceEffects, type Appearance } from './preference-effects.ts';
import { offerRestore } from './restore-dialog.ts';
import { spareMemory, v8Heap } from './spare-memory.ts';
import { openSettings } from './stored-settings.ts';
import { createSystem, type System } from './system/system.ts';
import { createMainWindow } from './window/main-window.ts';

export interface Desktop {
  open(): void;
  stop(): Promise<void>;
}

const APPEARANCE: Appearance = {
  systemLocale: () => app.getPreferredSystemLanguages()[0] ?? app.getLocale(),
  setTheme: (theme) => void (nativeTheme.themeSource = theme),
};

/** Starts the engine, and joins it to the window, the menus, the socket and the browser tab. */
export async function startDesktop(dataFolder: string, launch: AppLaunch): Promise<Desktop> {
  const report = watchForFaults(dataFolder);
  const settings = openSettings(dataFolder);
  const { preferences } = settings;
  await applyAppearance(preferences(), APPEARANCE);

  const listeners = new Set<(event: ApiEvent) => void>();
  const emit = (event: ApiEvent): void => listeners.forEach((listener) => listener(event));
  const subscribe = (listener: (event: ApiEvent) => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const announceChange = (): void => emit({ type: 'changed', topics: ['app'] });

  // The engine may post a notice while it starts, so the window exists first and its calls wait.
  const served = Promise.withResolvers<Dispatch>();
  const dispatch: Dispatch = async (name, input) => (await served.promise)(name, input);

  const system = thisSystem(dataFolder);
  const window = createMainWindow({ dispatch, settings, system, report });
  const notifier = createNotifier({
    createBanner: (text) =>
      hasDisplay() && preferences().notifications && Notification.isSupported()
        ? new Notification(text)
        : undefined,
    open: (place) => void window.show({ type: 'navigate', place }),
    onProblemChange: announceChange,
  });
  const effects = createPreferenceEffects({
    system,
    preferences,
    async serveTab() {
      const { serveBrowserTab } = await import('../transports/browser-tab.ts');
      return serveBrowserTab({ rendererFolder: builtFile('renderer'), dispatch, subscribe });
    },
  });

  const platform = createPlatform({ dataFolder, preferences, configure, notify: notifier.notify, report });
  const opensAtOnce = hasDisplay() && !launch.hidden && !system.wasOpenedAtLogin();
  // First, so that the page's process starts while the engine loads.
  if (opensAtOnce) window.show();
  const { keepEngine } = await import('../backups/keeper.ts');
  const engine = await keepEngine(platform);
  const socket = await serveSocket({ dataFolder, dispatch }).catch(async (error: unknown) => {
    await engine.stop();
    throw error;
  });
  const api = caller(apiCalls, dispatch);
  const menus = hasDisplay() ? createMenus({ api, window, system, dataFolder, report }) : undefined;

  async function configure(changes: Partial<Preferences>): Promise<void> {
    settings.configure(changes);
    await applyAppearance(preferences(), APPEARANCE);
    await effects.apply(Object.keys(changes));
    if (changes.language) menus?.relabel();
    // The engine's sentences are in the chosen language too.
    if (changes.language)
      emit({ type: 'changed', topics: ['status', 'accounts', 'agents', 'runs', 'review'] });
    announceChange();
  }

  const handlers = appHandlers({
    platform,
    window,
    configure,
    announceChange,
    browserLink: effects.browserLink,
    problems() {
      const notifications = preferences().notifications ? notifier.problem() : undefined;
      return { ...effects.problems(), ...(notifications && { notifications }) };
    },
  });
  const own = serve(appCalls, handlers);
  served.resolve((name, input) => (Object.hasOwn(appCalls, name) ? own : engine.dispatch)(name, input));

  const unsubscribe = engine.subscribe(emit);
  subscribe(window.tell);
  const stir = spareMemory(platform.clock, v8Heap, () => window.isOpen() || platform.isKeptAwake());
  subscribe(stir);
  app.on('window-all-closed', stir);
  stir();
  // No menu shows the assistant, whose answers change many times a second.
  subscribe(
    (event) =>
      event.type === 'changed' && event.topics.some((topic) => topic !== 'assistant') && menus?.refresh(),
  );
  // Not `openAtLogin`: an owner who removed the login item in System Settings meant it.
  void effects.apply(['relaunchAfterCrash', 'browserTab']).then(announceChange);

  function open(): void {
    if (!hasDisplay()) return;
    window.show();
    const problem = engine.problem();
    if (problem) offerRestore(api, window, problem).catch(report);
  }
  if (opensAtOnce) open();
  if (launch.afterCrash && !engine.problem()) {
    const body = t('It had stopped unexpectedly. Your loops are running again.');
    notifier.notify({ title: t('Loop X reopened itself'), body, place: { screen: 'activity' } });
  }

  return {
    open,
    async stop() {
      unsubscribe();
      menus?.stop();
      await effects.stop().catch(report);
      await engine.stop().catch(report);
      // Last, so that whoever sees the socket go knows that the engine has stopped.
      await socket.close().catch(report);
    },
  };
}

function thisSystem(dataFolder: string): System {
  return createSystem({
    app,
    dataFolder,
    platform: process.platform,
    pid: process.pid,
    uid: process.getuid?.() ?? 0,
    execPath: process.execPath,
    now: Date.now,
    run: (program, args) => promisify(execFile)(program, args, { timeout: 10 * SECOND }),
  });
}
