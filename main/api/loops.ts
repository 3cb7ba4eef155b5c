import type { loopCalls } from '../../core/api/loops.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import type { Grant } from '../../core/connector.ts';
import { hasPassed } from '../../core/evidence.ts';
import type { ProjectSettings } from '../../core/project-settings.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { checkTiming, nextSlots } from '../../core/schedule.ts';
import { LOOP_KINDS } from '../../workers/loops/catalog.ts';
import { accountsNamed } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { addLoop, removeLoop, updateLoop } from '../loops/commands.ts';
import { readInstructions, writeInstructions } from '../loops/instructions.ts';
import { fieldsOf, kindNamed } from '../loops/kinds.ts';
import { loopView } from '../loops/view.ts';
import { act } from '../runs/act.ts';
import { progressPath, progressText } from '../runs/progress.ts';
import { itemView } from '../runs/views.ts';
import { tidyWorktrees } from '../runs/worktrees.ts';
import { catchUp } from '../scheduler/tick.ts';
import { runJob } from '../supervisor/job.ts';

/** Enough for a first clone of a large repository. */
const FETCH_LIMIT = 20 * MINUTE;
/** Set-up, lint and test, and a second run of one that failed. */
const MOST_COMMANDS = 5;

export function loopHandlers(context: Context): Handlers<typeof loopCalls> {
  const { ledger, loops, clock } = context;
  // Looking the loop up also keeps a made-up id out of a file's path.
  const scopeOf = (loop: string | undefined): string | undefined =>
    loop === undefined ? undefined : loops.named(loop).id;
  const grantOf = (
    account: string,
    { repositoryAccount }: ProjectSettings,
    registries: readonly string[] = [],
  ): Grant => ({
    accounts: accountsNamed(ledger, [account, repositoryAccount || account, ...registries]),
    effects: [],
  });

  return {
    'loop.kinds': () =>
      LOOP_KINDS.map(
        ({ kind, name, summary, needs, accepts = [], mode, effects, defaultSchedule, templates = [] }) => ({
          kind,
          name,
          summary,
          needs: [...needs],
          accepts: [...accepts],
          mode,
          effects: [...effects],
          defaultSchedule,
          fields: fieldsOf(kind),
          templates: [...templates],
        }),
      ),
    'loop.list'() {
      catchUp(context);
      return loops.all().map((loop) => loopView(context, loop));
    },
    'loop.add': ({ instructions, ...loop }) =>
      addLoop(
        context,
        { ...loop, schedule: loop.schedule ?? kindNamed(loop.kind).defaultSchedule },
        instructions,
      ),
    'loop.update': (loop) => updateLoop(context, loop),
    'loop.remove': ({ id }) => removeLoop(context, id),
    'loop.results': ({ id, limit }) =>
      ledger.items.results(loops.named(id).id, limit).map((item) => itemView(ledger, item)),
    'loop.act': (request) => act(context, request),
    'loop.progress': ({ id }) => ({
      path: progressPath(context, loops.named(id).id),
      text: progressText(context, id),
    }),
    'schedule.next'({ schedule, tz = clock.timeZone(), from, count }) {
      checkTiming({ schedule, tz }, clock.now());
      return nextSlots({ schedule, tz }, from ? Date.parse(from) : clock.now(), count).map(instant);
    },
    'instructions.get': ({ loop }) => readInstructions(context, scopeOf(loop)),
    'instructions.set': ({ loop, text }) => writeInstructions(context, scopeOf(loop), text),
    'project.suggest': (input) =>
      runJob(context, {
        name: 'project.suggest',
        input,
        grant: grantOf(input.account, input.project),
        limitMs: FETCH_LIMIT,
      }),
    async 'project.test'(input) {
      const checks = await runJob(context, {
        name: 'project.test',
        input,
        grant: grantOf(input.account, input.project, input.project.registries),
        limitMs: FETCH_LIMIT + MOST_COMMANDS * input.project.checkMinutes * MINUTE,
      });
      return { ok: checks.every(hasPassed), checks };
    },
    'worktrees.tidy': ({ discard }) => tidyWorktrees(context, discard),
  };
}
