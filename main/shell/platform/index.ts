import { app, net, powerMonitor, powerSaveBlocker, safeStorage } from 'electron';
import type { Environment } from '../../../core/basics.ts';
import { loginEnvironment } from '../../login-shell.ts';
import type { Platform } from '../../platform.ts';
import { socketPathFor } from '../../transports/socket.ts';
import { assetFile } from '../bundle.ts';
import { systemClock } from './clock.ts';
import { createKeychain } from './keychain.ts';
import { proxyAddress } from './proxy.ts';
import { startWorker } from './worker-process.ts';

interface PlatformParts extends Pick<Platform, 'dataFolder' | 'preferences' | 'configure' | 'notify'> {
  report(error: unknown): void;
}

interface ShellPlatform extends Platform {
  /** True while any run is under way. */
  isKeptAwake(): boolean;
}

/** The engine's view of Electron and the system. Call it once the app is ready. */
export function createPlatform({ report, ...parts }: PlatformParts): ShellPlatform {
  let environment: Promise<Environment> | undefined;
  let blocker: number | undefined;

  return {
    ...parts,
    version: app.getVersion(),
    socketPath: socketPathFor(parts.dataFolder),
    assetsFolder: assetFile(),
    clock: systemClock,
    keychain: createKeychain(safeStorage, process.platform),
    vaultKey: takeVaultKey(),
    environment: () => (environment ??= loginEnvironment(process.env)),
    startWorker: (name, variables) =>
      startWorker(name, variables, (output) => report(new Error(`The worker ${name} crashed. ${output}`))),
    proxyFor: async (url) => proxyAddress(await app.resolveProxy(url)),
    isOnline: () => net.isOnline(),
    onPower(listener) {
      powerMonitor.on('suspend', () => listener('suspend'));
      powerMonitor.on('resume', () => listener('resume'));
      powerMonitor.on('unlock-screen', () => listener('unlock'));
    },
    isKeptAwake: () => blocker !== undefined,
    keepAwake(awake) {
      // This holds off App Nap and idle sleep. The display still sleeps, and so does a shut laptop.
      if (awake) {
        blocker ??= powerSaveBlocker.start('prevent-app-suspension');
      } else if (blocker !== undefined) {
        powerSaveBlocker.stop(blocker);
        blocker = undefined;
      }
    },
  };
}

/** Out of the environment, so that no program which main starts inherits it. */
function takeVaultKey(): string | undefined {
  const key = process.env.LOOPX_VAULT_KEY;
  delete process.env.LOOPX_VAULT_KEY;
  return key || undefined;
}
