import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { RunJob } from '../../core/protocol/worker.ts';
import { ItemDetail, type RunEvent } from '../../core/runs.ts';
import type { Job } from './job.ts';
import type { Desk, Turn } from './loop.ts';
import { writePrompt } from './prompt.ts';

export function createTurn(job: Job, run: RunJob): Turn {
  return {
    ...run,
    job,
    record: recorder(job),
    recall: async (name, schema) => schema.safeParse(await job.host('memory.get', { name })).data,
    remember: (name, value) => job.host('memory.set', { name, value: asJson(value) }),
  };
}

export function createDesk(turn: Turn, item: string): Desk {
  const { job, loop } = turn;
  const record = recorder(job, item);
  return {
    record,
    async ask({ purpose, agent = turn.agent, instructions, parts, images = [], isPrivate, ...task }) {
      const isPublic = task.isPublic || task.access.mode === 'research';
      if (isPublic && (isPrivate || images.length > 0))
        fail('refused', t('Nothing private may go to an agent that searches the web.'));
      const { askAgent } = await import('../agents/index.ts');
      const setup = await job.host('agent.setup', { name: agent, mode: task.access.mode });
      // The loop's model belongs to its own CLI, so a fallback or a reviewer on the other keeps its default.
      const model = (agent === loop.agent && loop.model) || setup.model;
      const given = [
        ...parts.map(({ what, label = t(what), text }) => ({ what: label, bytes: Buffer.byteLength(text) })),
        ...images.map(({ mediaType, bytes }) => ({ what: mediaType, bytes: bytes.length })),
      ];
      // The owner's additions are written for every loop, and may say anything about them and their work.
      const fromOwner = !isPublic && turn.instructions.trim() && `## From the owner\n\n${turn.instructions}`;
      return askAgent(
        job,
        { ...setup, model },
        {
          ...task,
          instructions: await job.host('mask', {
            text: [instructions, fromOwner].filter(Boolean).join('\n\n'),
          }),
          prompt: await job.host('mask', { text: writePrompt(parts) }),
          images,
          onStep: (step) => (isPrivate ? undefined : record({ type: 'step', step })),
          onCall: (call) => record({ type: 'agent-call', purpose, given, call }),
        },
      );
    },
  };
}

/** For a note. Properties that are undefined are left out. */
export function asJson(value: unknown): z.core.util.JSONType {
  return z.json().parse(JSON.parse(JSON.stringify(value)));
}

export function asDetail(detail: { readonly kind: string }): z.output<typeof ItemDetail> {
  return ItemDetail.parse(asJson(detail));
}

/** Work never waits on the timeline. Messages keep their order, and a lost line fails nothing. */
function recorder(job: Job, item?: string): (event: RunEvent) => void {
  return (event) => void job.host('event', { item, event }).catch(() => undefined);
}
