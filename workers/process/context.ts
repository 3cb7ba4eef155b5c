import type { Environment } from '../../core/basics.ts';

/** What any code that starts a process needs from its job. */
export interface ProcessContext {
  readonly dataFolder: string;
  readonly socketPath: string;
  /** The allow-listed part of the owner's login shell. Children get this, never `process.env`. */
  readonly environment: Environment;
  /** Aborts with a `ProblemError` as its reason, which is what the interrupted call then throws. */
  readonly signal: AbortSignal;
  /** Tells main about a process group, and returns the function to call once it is gone. */
  track(pid: number): Promise<() => Promise<void>>;
}

/** The walls around commands in one worktree, for an agent's sandbox and Loop X's own alike. */
export interface Confinement {
  /** A self-contained clone. Writable, apart from its `.git`. */
  readonly worktree: string;
  /** Neither readable nor writable: the home folder, the data folder and the API socket. */
  readonly denied: readonly string[];
  /** Readable even inside a denied folder: the project's toolchains. */
  readonly readable: readonly string[];
  /** Readable and writable even inside a denied folder: the package cache, a scratch home and TMPDIR. */
  readonly writable: readonly string[];
  readonly hosts: readonly string[];
  /** Loopback ports of the owner's services, such as a database. */
  readonly ports: readonly number[];
  /** On a Mac, whether commands may listen on loopback, which also opens every other port there. */
  readonly localServers?: boolean;
  /** All that commands see: the pinned toolchain's PATH, a scratch HOME, caches, the project's variables. */
  readonly env: Environment;
}

/** The sandbox library lets every sandbox write here, Claude Code's too, which would be a way from one into another. */
export const SHARED_FOLDERS = ['/tmp/claude', '/private/tmp/claude'];
