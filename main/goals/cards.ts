import type { GateView } from '../../core/api/goals.ts';
import { loopIdOf, type Gate, type Goal } from '../../core/goals/goal.ts';
import { describeScope, isInForce } from '../../core/goals/grants.ts';
import { titleOf } from '../../core/goals/todos.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { hasCapability } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { removeCard } from '../effects/cards.ts';
import { journalMessage } from '../effects/door.ts';
import { notifyOwner } from '../notices.ts';
import type { Entry } from './store.ts';

export function gateView(goal: Goal, gate: Gate): GateView {
  return {
    ...gate,
    goal: goal.id,
    grants: gate.scope && describeScope(gate.scope),
    inForce: isInForce(gate),
  };
}

/** Keeps one card in Review for each open gate. Returns what the timeline says about those that changed. */
export function showGates(context: Context, before: Goal | undefined, goal: Goal): Entry[] {
  return goal.gates.flatMap((gate, index): Entry[] => {
    if (before?.gates[index]?.state === gate.state) return [];
    const id = `${loopIdOf(goal.id)}-${gate.id}`;
    if (gate.state === 'open') ask(context, id, goal, gateView(goal, gate));
    else removeCard(context, id);
    return [{ kind: 'gate', gate: gate.id, todo: gate.todos[0], text: sentenceAbout(gate) }];
  });
}

function ask(context: Context, id: string, goal: Goal, gate: GateView): void {
  const { ledger, changes } = context;
  const title = titleOf(goal.settings);
  const reason = sentences(
    gate.grants && t('Approval grants: {{grants}}.', { grants: gate.grants }),
    gate.question,
  );
  ledger.cards.put({
    id,
    kind: 'gate',
    loop: loopIdOf(goal.id),
    title,
    reason,
    gate,
    createdAt: gate.askedAt,
  });
  changes.announce('review', 'status');
  notifyOwner(context, { title, body: reason, place: { screen: 'review', id } });

  const lines = gate.options.map(({ value, label }) => ({
    text: label,
    detail: `loopx goal answer ${goal.id} ${gate.id} ${value}`,
  }));
  const sections = lines.length > 0 ? [{ heading: t('Options'), lines }] : [];
  for (const account of goal.settings.notify.filter((one) => hasCapability(ledger, one, 'notify')))
    journalMessage(context, account, { title, summary: reason, sections, urgency: 'routine' });
}

function sentenceAbout({ state, question, answer, scope }: Gate): string {
  if (state === 'open') return question;
  if (state === 'withdrawn') return t('The question no longer matters.');
  if (state === 'revoked')
    return t('You revoked this: {{grants}}', { grants: scope ? describeScope(scope) : '' });
  return sentences(t('You answered “{{answer}}”.', { answer: answer?.label ?? '' }), answer?.note);
}
