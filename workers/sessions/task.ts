import type { AgentStep } from '../../core/agents.ts';
import { parseJson } from '../../core/json-text.ts';
import { LONGEST_STEP, type Watch } from '../agents/call.ts';
import type { Cli, Question } from '../agents/driver.ts';
import { presentable } from '../agents/problems.ts';
import { withPrivateFolder } from '../agents/program.ts';
import { proveSandbox } from '../workspace/sandbox/probe.ts';
import { askOnce } from './ask-once.ts';
import { borrowTools } from './borrowed-tools.ts';
import type { ServedTool } from './tool-server.ts';
import { WORK_INSTRUCTIONS, workTools } from './work-tools.ts';

const LONGEST_ANSWER = 2_000_000;
const MOST_STARTS = 50;

/**
 * One call to a CLI that has no sandbox and no schema of its own. It gets none of its own tools. In full mode
 * Loop X does each read, edit and command for it in the sandbox, where its key and its model are out of reach.
 */
export async function callInSession(cli: Cli, question: Question, watch: Watch): Promise<unknown> {
  const { access, prompt, images, schema } = question;
  const over = new AbortController();
  const context = { ...cli.context, signal: AbortSignal.any([cli.context.signal, over.signal]) };
  const working = new Set<Promise<unknown>>();
  let said = '';

  function step(kind: AgentStep['kind'], text: string): void {
    if (text.trim()) watch.onStep({ kind, text: presentable(cli, text, LONGEST_STEP) });
  }

  const watched = (tool: ServedTool): ServedTool => ({
    ...tool,
    run(input) {
      step('says', said);
      said = '';
      const result = tool.run(input);
      working.add(result);
      return result.finally(() => working.delete(result));
    },
  });

  try {
    const tools: ServedTool[] = [];
    if (access.mode === 'full') {
      await withPrivateFolder(context, (folder) => proveSandbox(context, access.confinement, folder));
      tools.push(...workTools(context, access.confinement, step));
      tools.push(...(await borrowTools(access.mcpServers, context.signal, step)));
    }
    const instructions = [
      question.instructions,
      ...(access.mode === 'full'
        ? [`${WORK_INSTRUCTIONS} The project is in ${access.confinement.worktree}.`]
        : []),
      `Your last message must be one JSON object and nothing else. Its JSON Schema:\n${JSON.stringify(schema)}`,
    ].join('\n\n');
    await askOnce(
      cli,
      {
        mode: access.mode,
        instructions,
        images,
        tools: tools.map(watched),
        onCall: (call) => watch.onCall(call),
        onWords: (words) => step('output', words),
      },
      { prompt, say: (text) => void (said = (said + text).slice(-LONGEST_ANSWER)), deadline: watch.deadline },
    );
    const answer = closingObject(said);
    if (answer === undefined) step('says', said);
    return answer ?? said;
  } finally {
    // No command may still be changing the worktree when Loop X looks at it.
    over.abort();
    await Promise.allSettled(working);
  }
}

/** The JSON object that a text ends with, on lines of its own or in a code fence. */
export function closingObject(text: string): unknown {
  const bare = text.trimEnd().replace(/```$/, '');
  for (const { index } of [...bare.matchAll(/^ *\{/gm)].slice(0, MOST_STARTS)) {
    const value = parseJson(bare.slice(index));
    if (value !== undefined) return value;
  }
  return undefined;
}
