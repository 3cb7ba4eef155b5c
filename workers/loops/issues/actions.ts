import { issuesActions } from '../../../core/loops/follow-up.ts';
import { ProblemError } from '../../../core/problem.ts';
import { serve } from '../../../core/protocol/rpc.ts';
import type { Actions } from '../../runtime/actions.ts';
import { lookAtChanges } from './follow-up/look.ts';
import { IssuesSettings } from './manifest.ts';

export const actions: Actions = ({ turn }) =>
  serve(issuesActions, {
    async look() {
      const { chores, problems } = await lookAtChanges(
        turn,
        IssuesSettings.parse(turn.loop.settings),
        'glance',
      );
      const due = chores.filter(({ isHandled }) => !isHandled);
      // "Nothing new" must not stand for "could not look".
      if (due.length === 0 && problems[0]) throw new ProblemError(problems[0]);
      return due.map(({ key, revision, request }) => ({ key, revision, head: request.head }));
    },
  });
