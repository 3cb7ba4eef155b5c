import type { Place } from '../core/api/app.ts';
import type { Environment } from '../core/basics.ts';
import type { Preferences } from '../core/preferences.ts';

/** A started worker. Electron's utility process is the real one. */
export interface WorkerProcess {
  send(message: unknown): void;
  onMessage(listener: (message: unknown) => void): void;
  onExit(listener: (code: number) => void): void;
  kill(): void;
}

/** The system keychain. Any call may reject, or never answer while a prompt is up. */
export interface Keychain {
  /** False where the system has none, or only a pretend one. */
  isAvailable(): Promise<boolean>;
  encrypt(text: string): Promise<Buffer>;
  decrypt(bytes: Buffer): Promise<string>;
}

export interface Clock {
  now(): number;
  /** Returns a function that cancels it. Timers run late after sleep, so compare with `now`. */
  after(milliseconds: number, action: () => void): () => void;
  timeZone(): string;
}

export type PowerEvent = 'suspend' | 'resume' | 'unlock';

/** All that the engine needs from Electron and the system, so that it runs under plain Node too. */
export interface Platform {
  readonly version: string;
  /** Made already, with mode 0700 and symlinks resolved. */
  readonly dataFolder: string;
  readonly socketPath: string;
  /** The app's own `assets/`, outside any archive. */
  readonly assetsFolder: string;
  readonly clock: Clock;
  readonly keychain: Keychain;
  /** `LOOPX_VAULT_KEY`, for a system with no keychain. */
  readonly vaultKey: string | undefined;
  preferences(): Preferences;
  configure(changes: Partial<Preferences>): Promise<void>;
  /** The allow-listed part of the owner's login shell, asked for once. */
  environment(): Promise<Environment>;
  startWorker(name: string, environment: Environment): WorkerProcess;
  proxyFor(url: string): Promise<string | undefined>;
  isOnline(): boolean;
  onPower(listener: (event: PowerEvent) => void): void;
  keepAwake(awake: boolean): void;
  notify(notice: { title: string; body: string; place: Place }): void;
}
