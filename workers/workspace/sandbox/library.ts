import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { z } from 'zod';
import { lifelongMark } from '../../process/guard.ts';

/** The sandbox library, lent to one command. */
export interface Library {
  /** Starts the proxy that these rules need, and returns the shell command that runs the script inside them. */
  wrap(rules: SandboxRuntimeConfig, script: string): Promise<string>;
  /** Stops the proxy. */
  release(): Promise<void>;
}

const THREAD = `
const { once } = require('node:events');
const { parentPort, workerData } = require('node:worker_threads');
import(workerData.library).then(async ({ SandboxManager }) => {
  try {
    await SandboxManager.initialize(workerData.rules);
    parentPort.postMessage(await SandboxManager.wrapWithSandbox(workerData.script, '/bin/bash'));
    await once(parentPort, 'message');
  } finally {
    await SandboxManager.reset();
  }
  process.exit();
});`;

let isLent = false;

/** The library keeps one set of rules, so a command that runs beside another gets a copy in a thread. */
export function borrowLibrary(): Library {
  // The relays that the library starts on Linux inherit this environment.
  Object.assign(process.env, lifelongMark());
  return isLent ? inThread() : inProcess();
}

export function libraryEntry(): string {
  return createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime');
}

/**
 * On Linux a proxy takes three relays and most of a command's start-up. A command that may reach nothing goes
 * without, which leaves it in a network of its own with no way out.
 */
function needsProxy({ network }: SandboxRuntimeConfig): boolean {
  return process.platform !== 'linux' || network.allowedDomains.length > 0;
}

function inProcess(): Library {
  isLent = true;
  const loading = import('@anthropic-ai/sandbox-runtime');
  return {
    async wrap(rules, script) {
      const { SandboxManager } = await loading;
      if (needsProxy(rules)) await SandboxManager.initialize(rules);
      else SandboxManager.updateConfig(rules);
      return SandboxManager.wrapWithSandbox(script, '/bin/bash');
    },
    async release() {
      await (await loading).SandboxManager.reset();
      isLent = false;
    },
  };
}

function inThread(): Library {
  let release = (): Promise<void> => Promise.resolve();
  return {
    async wrap(rules, script) {
      // The library names its proxy's socket after the process, which threads share.
      const sockets = await mkdtemp(join(tmpdir(), 'loopx-'));
      const thread = new Worker(THREAD, {
        eval: true,
        execArgv: [],
        env: { ...process.env, TMPDIR: sockets },
        workerData: { library: pathToFileURL(libraryEntry()).href, rules, script },
      });
      // A thread that fails later takes its proxy along, which leaves the command with no network.
      const ended = new Promise((resolve) => thread.on('error', () => undefined).once('exit', resolve));
      release = async () => {
        thread.postMessage('release', []);
        await ended;
        await rm(sockets, { recursive: true, force: true });
      };
      return z.tuple([z.string()]).parse(await once(thread, 'message'))[0];
    },
    release: () => release(),
  };
}
