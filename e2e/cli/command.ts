import { join } from 'node:path';
import { loopx, type CommandOptions } from '../harness/command.ts';
import type { Scratch } from '../harness/index.ts';
import { createSampleRepository, type Command } from '../harness/sample-job.ts';
import { expect } from '../harness/test.ts';

export function commandIn(scratch: Scratch, program?: CommandOptions['program']): Command {
  return async (args, options) => {
    const result = await loopx(scratch, args, { ...options, program });
    return { ...result, status: result.status ?? null };
  };
}

/** Runs a line's words and then `more` with `--json`, expects this exit status, and gives the value. */
export function jsonIn(scratch: Scratch, program?: CommandOptions['program']) {
  return async (line: string, { more = [] as string[], input = '', status = 0 } = {}) => {
    const result = await loopx(scratch, [...line.split(' '), ...more, '--json'], { input, program });
    expect(result.status, `loopx ${line}\n${result.stdout}${result.stderr}`).toBe(status);
    return JSON.parse(result.stdout);
  };
}

/** A `local` account named `tally`, added by a path relative to the command's folder. */
export async function addLocalAccount(scratch: Scratch, outcomes?: string[]): Promise<void> {
  await createSampleRepository(join(scratch.home, 'tally'), outcomes);
  await jsonIn(scratch)('account add local tally --set path=tally');
}
