import { randomUUID } from 'node:crypto';
import type { ElectronApplication } from '@playwright/test';
import { waitFor } from './wait.ts';

export interface MenuEntry {
  readonly label: string;
  readonly enabled: boolean;
  readonly accelerator?: string;
  readonly items: MenuEntry[];
}

export interface NativeMenu {
  /** Without separators and hidden items. */
  items(): Promise<MenuEntry[]>;
  labels(): Promise<string[]>;
  /** Waits for the item at this path of labels to be there and enabled, then clicks it. */
  click(...labels: string[]): Promise<void>;
}

/** What the app has handed to the system so far. */
interface Seen {
  /** `idle`, `running`, `paused` or `needs-you`. */
  readonly trayIcon: string;
  readonly dialogs: { message: string; detail?: string; buttons: string[] }[];
  readonly notifications: { title: string; body: string }[];
  /** Addresses sent to the system's browser. */
  readonly links: string[];
}

/** Put on Electron's main process by `probe.cjs`. */
declare const loopxProbe: {
  seen(): Seen;
  menu(name: string): MenuEntry[];
  /** False while its target is not there. Once done, an action with the same id is not done again. */
  act(id: string, action: string, args: unknown[]): boolean;
};

export interface Native {
  readonly tray: NativeMenu;
  readonly menu: NativeMenu;
  seen(): Promise<Seen>;
  /** Waits for a dialog, and presses the button with this label. */
  answerDialog(button: string): Promise<void>;
  /** Waits for that notification, counted from 0, and clicks it. */
  clickNotification(index: number): Promise<void>;
}

export function nativeParts(electron: ElectronApplication): Native {
  async function act(what: string, action: string, ...args: unknown[]): Promise<void> {
    const call = { id: randomUUID(), action, args };
    await waitFor(what, () => electron.evaluate((_, to) => loopxProbe.act(to.id, to.action, to.args), call));
  }

  function menuNamed(name: string): NativeMenu {
    const items = () => readMain(() => electron.evaluate((_, menu) => loopxProbe.menu(menu), name));
    return {
      items,
      labels: async () => (await items()).map(({ label }) => label),
      click: (...labels) => act(`${labels.join(' > ')} in the ${name} menu`, 'click', name, labels),
    };
  }

  return {
    tray: menuNamed('tray'),
    menu: menuNamed('app'),
    seen: () => readMain(() => electron.evaluate(() => loopxProbe.seen())),
    answerDialog: (button) => act('a dialog', 'answer', button),
    clickNotification: (index) => act('a notification', 'clickNotification', index),
  };
}

/** The debugger can lose the answer to an `evaluate` in Electron's main process, so a read asks again. */
export async function readMain<T>(evaluate: () => Promise<T>): Promise<T> {
  try {
    return await evaluate();
  } catch (error) {
    if (!String(error).includes('promise was garbage collected')) throw error;
    return readMain(evaluate);
  }
}
