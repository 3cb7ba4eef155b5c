import { z } from 'zod';
import type { Todo, Todos } from '../../core/capabilities/todos.ts';
import { Text, Time } from './replies.ts';
import { PAGE_SIZE, type Session } from './session.ts';

const REASONS: Readonly<Record<string, Todo['reason']>> = {
  assigned: 'assigned',
  review_requested: 'review',
  approval_required: 'review',
  mentioned: 'mentioned',
  directly_addressed: 'mentioned',
  build_failed: 'failed',
  unmergeable: 'failed',
  merge_train_removed: 'failed',
};

/** `body` is left out: it can be the text of an internal note. */
const TodoReply = z.object({
  id: z.number(),
  action_name: z.string(),
  target_type: z.string(),
  target_url: Text,
  created_at: Time,
  project: z.object({ path_with_namespace: z.string() }).nullish(),
  group: z.object({ full_path: z.string() }).nullish(),
  target: z
    .object({
      title: Text,
      confidential: z.boolean().nullish(),
      references: z.object({ full: z.string() }).nullish(),
    })
    .nullish(),
});

export function todos({ api, read }: Session): Todos {
  return {
    async pending() {
      const replies = await read(
        TodoReply.array(),
        api.TodoLists.all({ state: 'pending', perPage: PAGE_SIZE }),
      );
      return replies.map(toTodo).toSorted((one, other) => other.createdAt.localeCompare(one.createdAt));
    },
  };
}

function toTodo(reply: z.infer<typeof TodoReply>): Todo {
  const { target, target_type: type } = reply;
  const reference =
    target?.references?.full ?? reply.project?.path_with_namespace ?? reply.group?.full_path ?? type;
  return {
    id: `${reply.id}`,
    reason: REASONS[reply.action_name] ?? 'other',
    reference,
    title: target?.title || reference,
    url: reply.target_url || undefined,
    // An alert or a vulnerability does not say, and is no less private for that.
    confidential: target?.confidential ?? !['MergeRequest', 'Commit'].includes(type),
    createdAt: reply.created_at,
  };
}
