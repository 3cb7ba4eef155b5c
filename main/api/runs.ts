import type { runCalls } from '../../core/api/runs.ts';
import { DAY, instant } from '../../core/basics.ts';
import { goalBehind } from '../../core/goals/manifest.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { today } from '../agents/usage.ts';
import type { Context } from '../context.ts';
import { retryTurn } from '../goals/commands.ts';
import { awaitRun, requestRun, stopRun } from '../runs/commands.ts';
import { askQuestion } from '../runs/question.ts';
import { runNamed } from '../runs/record.ts';
import { runDetail, runSummary } from '../runs/views.ts';
import { requestWork } from '../runs/work-request.ts';
import { catchUp } from '../scheduler/tick.ts';

export function runHandlers(context: Context): Handlers<typeof runCalls> {
  const { ledger } = context;
  return {
    'run.start'({ loop, rehearse, url }) {
      catchUp(context);
      return runSummary(requestRun(context, loop, { rehearse, only: url?.trim() || undefined }));
    },
    'run.research': async (request) => runSummary(await askQuestion(context, request)),
    'run.request': ({ request, ...choice }) => runSummary(requestWork(context, request, choice)),
    'run.wait': async ({ id }) => runDetail(ledger, await awaitRun(context, id)),
    'run.stop': async ({ id }) => runSummary(await stopRun(context, id)),
    async 'run.retry'({ id }) {
      catchUp(context);
      const { loop, rehearse, only, errand, request, question, ownLoop } = runNamed(context, id);
      const goal = goalBehind(ownLoop);
      if (goal) return runSummary(retryTurn(context, goal));
      if (question && ownLoop) return runSummary(await askQuestion(context, { ...ownLoop, question }));
      return runSummary(requestRun(context, loop, { rehearse, only, errand, request, wakesResting: true }));
    },
    'run.show': ({ id }) => runDetail(ledger, runNamed(context, id)),
    'run.timeline': ({ id, after }) => ledger.events.after(runNamed(context, id).id, after),
    'run.list': (query) => ledger.runs.summaries(query),
    'run.figures'({ days }) {
      // Counted on the calendar, where no day is 23 or 25 hours long.
      const [first = ''] = instant(Date.parse(today(context)) - (days - 1) * DAY).split('T');
      return ledger.days.since(first);
    },
  };
}
