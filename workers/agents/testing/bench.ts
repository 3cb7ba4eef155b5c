import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { onTestFinished as afterTest } from 'vitest';
import { z } from 'zod';
import type { AgentCall, AgentName, AgentStep } from '../../../core/agents.ts';
import { type Move, type Script, startScriptedModel } from '../../../e2e/stand-ins/model/index.ts';
import { scratchContext } from '../../process/testing/scratch.ts';
import { namesIn } from '../../workspace/folders.ts';
import { askAgent } from '../index.ts';
import { listenOnLoopback } from '../loopback.ts';
import { checkedFolder } from '../version.ts';

export const DONE = { answer: { verdict: 'done' } };

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
export const IMAGE = { name: '../shot.png', mediaType: 'image/png', bytes: Buffer.from(PIXEL, 'base64') };

/** A script that makes these moves in turn, then answers. */
export function inTurn(moves: Move[]): Script {
  return ({ turn }) => moves[turn] ?? DONE;
}

export function plant(path: string, content: string, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=owner', '-c', 'user.email=owner@example.com'];
  return execFileSync('git', [...identity, ...args], {
    cwd,
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  });
}

/** An HTTP server on a loopback port, or on a socket, that answers with `words` and counts its callers. */
export async function service(words: string, socket?: string) {
  const seen = { port: 0, calls: 0 };
  const server = createServer((_, response) => response.end(words)).on('connection', () => seen.calls++);
  if (socket) await new Promise<void>((resolve) => server.listen(socket, resolve));
  else seen.port = await listenOnLoopback(server);
  afterTest(() => void server.close());
  return seen;
}

/** The versions and self-check passes that the real CLIs have earned so far in this test file. */
const earned = new Map<string, string>();

/**
 * A real CLI in a scratch home, with a made-up key for a scripted model. As on every day but the first, it has
 * been through its self-check already, if any test has put it through. With `isFirstUse` it has not.
 */
export async function bench(
  name: AgentName,
  script: Script,
  { subscription = false, homeName = 'home', isFirstUse = false, onTestFinished = afterTest } = {},
) {
  const scratch = scratchContext(homeName, onTestFinished);
  const checked = checkedFolder(scratch);
  for (const [note, text] of isFirstUse ? [] : earned) plant(join(checked, note), text);
  onTestFinished(async () => {
    for (const note of await namesIn(checked)) earned.set(note, readFileSync(join(checked, note), 'utf8'));
  });
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const setup = { name, path: model.agentPath(name), env: model.agentEnv(name, { subscription }) };
  const steps: AgentStep[] = [];
  const calls: AgentCall[] = [];
  const ask = (task = {}) =>
    askAgent(scratch.context, setup, {
      access: { mode: 'sealed' },
      instructions: 'Judge the text.',
      prompt: 'Is it done?',
      images: [],
      answer: z.object({ verdict: z.string() }),
      timeoutMs: 120_000,
      onStep: (step) => steps.push(step),
      onCall: (call) => calls.push(call),
      ...task,
    });
  return { ...scratch, model, setup, steps, calls, ask };
}

/** A worktree inside the denied data folder, inside the denied home, with a toolchain and a cache. */
export function confine({ environment, dataFolder, socketPath }) {
  const worktree = join(dataFolder, 'worktrees', 'one');
  const toolchain = join(environment.HOME, '.toolchain');
  const cache = join(dataFolder, 'cache');
  plant(join(worktree, 'app.txt'), 'old\n');
  plant(join(toolchain, 'bin', 'pinned'), '#!/bin/sh\necho pinned toolchain\n', 0o755);
  for (const folder of ['home', 'tmp']) mkdirSync(join(cache, folder), { recursive: true });
  git(worktree, 'init', '-qb', 'main');
  git(worktree, 'add', '.');
  git(worktree, 'commit', '-qm', 'Start');
  return {
    worktree,
    denied: [environment.HOME, dataFolder, socketPath],
    readable: [toolchain, dirname(dirname(process.execPath))],
    writable: [cache],
    hosts: [],
    ports: [],
    env: {
      PATH: `${toolchain}/bin:${environment.PATH}`,
      HOME: join(cache, 'home'),
      TMPDIR: join(cache, 'tmp'),
      PROJECT_VARIABLE: `it's "$here"`,
    },
  };
}

export const fullMode = (confinement, mcpServers = {}) => ({
  access: { mode: 'full', confinement, mcpServers },
});
