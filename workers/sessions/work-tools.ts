import { z } from 'zod';
import type { AgentStep } from '../../core/agents.ts';
import { MINUTE } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import type { Confinement, ProcessContext } from '../process/context.ts';
import { quote } from '../process/quote.ts';
import { runSandboxed } from '../workspace/sandbox/run.ts';
import { tool } from './session.ts';
import { served, type ServedTool } from './tool-server.ts';

export const WORK_INSTRUCTIONS =
  'You work on a software project through the tools that you are given. Each command starts afresh in the ' +
  'project’s folder, and nothing that it starts outlives it. Git’s own files are read-only.';

const LONGEST_OUTPUT = 40_000;
const LARGEST_FILE = 2_000_000;

const path = z.string().min(1).max(4096).describe('Relative to the project’s folder');
const content = z.string().max(LARGEST_FILE);

export type Step = (kind: AgentStep['kind'], text: string) => void;

/** Files too are touched only from inside the sandbox, so no path or symlink can lead out of it. */
export function workTools(context: ProcessContext, confinement: Confinement, step: Step): ServedTool[] {
  async function run(script: string, { input = '', minutes = 1, keep = LONGEST_OUTPUT } = {}) {
    let [output, isCut] = ['', false];
    const gather = (text: string) => {
      isCut ||= output.length + text.length > keep;
      output = (output + text).slice(-keep);
    };
    const command = { script, input, timeoutMs: minutes * MINUTE, onStdout: gather, onStderr: gather };
    return { ...(await runSandboxed(context, confinement, command)), output, isCut };
  }

  async function onFile(script: string, options?: Parameters<typeof run>[1]): Promise<string> {
    const { exitCode, output, isCut } = await run(script, options);
    if (isCut) fail('invalid', 'That is too much text. Take a smaller part, or use a command.');
    if (exitCode === 0) return output;
    step('denied', output);
    return fail('refused', output);
  }

  async function write(file: string, input: string): Promise<string> {
    await onFile(`mkdir -p -- "$(dirname -- ${quote(file)})" && cat > ${quote(file)}`, { input });
    step('edits', file);
    return 'Written.';
  }

  /** An edit reads and then writes, so two at once would lose one. */
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (work: ServedTool): ServedTool => ({
    ...work,
    run(input) {
      const result = queue.then(() => work.run(input));
      queue = result.catch(() => undefined);
      return result;
    },
  });

  return [
    tool({
      name: 'run_command',
      description:
        'Runs a bash command and returns the end of its output. Use it to search and list files too.',
      input: z.object({
        command: z.string().min(1).max(30_000),
        minutes: z.number().min(1).max(60).default(10).describe('When to stop it'),
      }),
      async run({ command, minutes }) {
        step('runs', command);
        const { exitCode, timedOut, output, isCut } = await run(command, { minutes });
        step('output', output);
        const notes = [
          timedOut && 'It ran out of time.',
          exitCode !== 0 && `Exit code ${exitCode}`,
          isCut && '[…]',
        ];
        return [...notes, output].filter(Boolean).join('\n') || 'It printed nothing.';
      },
    }),
    tool({
      name: 'read_file',
      description: 'Returns lines of a text file.',
      input: z.object({
        path,
        from: z.int().min(1).default(1),
        count: z.int().min(1).max(5000).default(600),
      }),
      async run({ path: file, from, count }) {
        step('reads', file);
        return (
          (await onFile(`sed -n '${from},${from + count - 1}p' < ${quote(file)}`)) ||
          'There are no such lines.'
        );
      },
    }),
    tool({
      name: 'write_file',
      description: 'Creates or replaces a file, and the folders above it.',
      input: z.object({ path, content }),
      run: (input) => write(input.path, input.content),
    }),
    tool({
      name: 'edit_file',
      description: 'Replaces a piece of text that occurs exactly once in a file.',
      input: z.object({ path, before: content.min(1), after: content }),
      async run({ path: file, before, after }) {
        const text = await onFile(`cat < ${quote(file)}`, { keep: LARGEST_FILE });
        // Writing it back would change bytes that were not asked for.
        if (text.includes('\uFFFD')) fail('invalid', 'The file is not UTF-8. Use a command.');
        const parts = text.split(before);
        if (parts.length !== 2) fail('invalid', `That text occurs ${parts.length - 1} times, not once.`);
        return write(file, parts.join(after));
      },
    }),
  ].map((each) => inTurn(served(each)));
}
