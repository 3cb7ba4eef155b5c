import { resolve } from 'node:path';
import { ownDisplay } from './displays.ts';

/** The checkout, which is also the app's folder. */
export const ROOT = resolve(import.meta.dirname, '..', '..');

/** Has Electron load `probe.cjs` before the app. */
export const WITH_PROBE = ['-r', resolve(import.meta.dirname, 'probe.cjs')];

/** The few variables that name this machine's display. Empty on a Mac, and where there is none. */
export function displayVariables(): Record<string, string> {
  const own = ownDisplay();
  return own ? { DISPLAY: own } : inherited('DISPLAY', 'XAUTHORITY');
}

/** What Chromium needs to start with this environment, as this user. */
export function chromiumSwitches(env: Readonly<Record<string, string>>): string[] {
  return [
    ...(process.platform === 'linux' && !env.DISPLAY ? ['--ozone-platform=headless'] : []),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    // A scratch home has no Keychain, and macOS would offer to make one.
    ...(process.platform === 'darwin' ? ['--use-mock-keychain'] : []),
  ];
}

export function inherited(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}
