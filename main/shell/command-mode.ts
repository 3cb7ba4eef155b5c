import { createRequire } from 'node:module';
import { app } from 'electron';
import { z } from 'zod';
import { toProblem } from '../../core/problem.ts';
import { builtFile } from './bundle.ts';

const Command = z.object({ finished: z.instanceof(Promise) });

/** Runs the `loopx` command as Node would, and ends this process: no lock, profile, window or Dock icon. */
export async function runAsCommand(args: readonly string[]): Promise<void> {
  app.dock?.hide();
  const entry = builtFile('cli', 'index.js');
  process.argv = [process.execPath, entry, ...args];
  try {
    await Command.parse(createRequire(import.meta.url)(entry)).finished;
  } catch (error) {
    process.stderr.write(`${toProblem(error).message}\n`);
    process.exitCode = 1;
  }
  app.exit(Number(process.exitCode ?? 0));
}
