import { type AgentName, agentsWith } from '../../core/agents.ts';
import type { ResearchRequest } from '../../core/api/runs.ts';
import { t } from '../../core/i18n/index.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { ONE_OFF_LOOP, ONE_OFF_TITLE } from '../../core/loops/topics.ts';
import { ProblemError } from '../../core/problem.ts';
import { agentView } from '../agents/probe.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { accountProblem } from '../loops/validate.ts';
import { isPaused } from '../scheduler/pause.ts';
import { createRun } from './record.ts';

/** A one-off question is an ordinary run that carries its own loop, so it waits, resumes and stops as any does. */
export async function askQuestion(context: Context, { question, agent, use }: ResearchRequest): Promise<Run> {
  const loop = LoopConfig.parse({
    id: ONE_OFF_LOOP,
    kind: 'topics',
    name: t(ONE_OFF_TITLE),
    schedule: '',
    use: [...new Set(use)],
    agent: agent ?? (await readyAgent(context)),
  });
  const problem = accountProblem(context.ledger, loop);
  if (problem) throw new ProblemError(problem);
  // Someone is at this Mac, whatever its last power event said.
  context.live.power = { asleep: false };
  return createRun(context, loop, {
    question,
    ownLoop: loop,
    trigger: 'manual',
    byHand: true,
    despitePause: isPaused(context, loop.id),
    reason: t('You asked this question.'),
  });
}

async function readyAgent(context: Context): Promise<AgentName | undefined> {
  for (const name of agentsWith('research')) {
    const { signedIn, problem, limitedUntil } = await agentView(context, name, false);
    if (signedIn && !problem && !limitedUntil) return name;
  }
  return undefined;
}
