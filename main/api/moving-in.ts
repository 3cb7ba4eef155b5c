import type { movingInCalls } from '../../core/api/moving-in.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { Context } from '../context.ts';
import { applyMove } from '../moving-in/apply.ts';
import { exportConfiguration, requireRestorable } from '../moving-in/export.ts';
import { planMove } from '../moving-in/plan.ts';

export function movingInHandlers(context: Context): Handlers<typeof movingInCalls> {
  return {
    async 'move.preview'({ source }) {
      return planMove(context, source, await context.platform.environment()).preview;
    },
    'move.apply': (request) => applyMove(context, request),
    async 'move.export'() {
      await context.vault.openAll();
      context.loops.refresh();
      const exported = exportConfiguration(context);
      requireRestorable(exported.text);
      return exported;
    },
  };
}
