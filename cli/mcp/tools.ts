import { goalsTable } from '../text/goals.ts';
import { claimText } from '../text/goal-clients.ts';
import { paragraphs } from '../text/layout.ts';
import { afterDecision, afterGate, afterReport, standing } from './answers.ts';
import * as inputs from './inputs.ts';
import { tool, type Tool } from './tool.ts';

export const INSTRUCTIONS = `Loop X keeps long goals in a ledger, and verifies the work on them itself. To take a turn: \
should_run, claim, edit the files in the worktree that claim gives you, report. Repeat while should_run answers run, and \
stop at any other answer. A todo is done only when report says verified. Gates, the acceptance checks, the scope and the \
budget are the owner's: no tool here changes them, and you must not do so in any other way.`;

const stillVerifying = ({ goal, fence }: { goal: string; fence: number }): string =>
  `Loop X is still verifying. Do not report again: call verdict with goal ${goal} and fence ${fence}.`;

export const TOOLS: Readonly<Record<string, Tool>> = {
  list_goals: tool({
    description: 'Lists the goals in Loop X, each with its id, status, progress and turns used.',
    input: inputs.NoInput,
    readsOnly: true,
    run: async (_, { api }) =>
      goalsTable(await api('goal.list', {})) || 'There is no goal. Only the owner can add one.',
  }),

  show_goal: tool({
    description:
      'Shows where a goal stands: its objective, acceptance checks, budget, todos and why any is blocked, and its gates with the owner’s answers.',
    input: inputs.OnGoal,
    readsOnly: true,
    run: async ({ goal }, { api }) => standing(await api('goal.show', { id: goal })),
  }),

  should_run: tool({
    description:
      'Asks whether to take a turn on a goal now. Call it first, and again after each report. It costs nothing. On `run` it says whether to claim or to propose_todos. On `wait`, `ask`, `over-budget`, `stuck`, `done` or `cancelled`, stop and tell the user the reason; do not poll.',
    input: inputs.OnGoal,
    readsOnly: true,
    async run({ goal: id }, { api }) {
      const decision = await api('goal.shouldRun', { id });
      const plan = decision.steps[0]?.step === 'plan' ? await api('goal.packet', { id }) : undefined;
      return paragraphs(afterDecision(decision), plan?.packet);
    },
  }),

  claim: tool({
    description:
      'Takes one todo for yourself, which costs one turn of the goal’s budget whatever comes of it. It gives a lease (its fence and expiry), a worktree, and a packet with the task, its checks, its limits and the dead ends. Edit files only in that worktree, by their full paths: changes anywhere else are not seen. End every claim with report before the lease expires.',
    input: inputs.ClaimInput,
    run: async ({ goal, todo }, { api, client }) =>
      claimText(await api('goal.claim', { id: goal, todo, client })),
  }),

  renew: tool({
    description:
      'Gives your lease another full term. Call it when the work may outlast the expiry that claim gave. A lease that has expired cannot be renewed: claim again, and copy your work over from the old worktree.',
    input: inputs.OnLease,
    run: async ({ goal, fence }, { api }) =>
      `Lease ${fence} now expires at ${(await api('goal.renew', { id: goal, fence })).until}.`,
  }),

  report: tool({
    description:
      'Hands in the worktree and ends your lease. There is no need to commit. Loop X reads the files, holds the diff against the scope, runs the checks on a clean checkout, and answers with its verdict. What you say counts for nothing, and a change that fails is discarded, so run the checks yourself first and remove scratch files. Editing a check’s own script or an existing test fails the turn. To give a todo back, report with no changes.',
    input: inputs.ReportInput,
    run: async ({ goal, ...said }, { api }) => afterReport(await api('goal.report', { id: goal, ...said })),
    meanwhile: stillVerifying,
  }),

  verdict: tool({
    description:
      'Waits for the verdict on work that you have reported. Use it when report says that Loop X is still verifying, or was cut off before it answered. It may be called any number of times.',
    input: inputs.OnLease,
    readsOnly: true,
    run: async ({ goal, fence }, { api }) => afterReport(await api('goal.verdict', { id: goal, fence })),
    meanwhile: stillVerifying,
  }),

  propose_todos: tool({
    description:
      'Splits the objective into todos, or adds work that the plan has missed. Propose the fewest that will do, each small enough for one turn and with its own check. When should_run asks for a plan, these replace the open todos, and an empty list leaves the objective as the one todo. The acceptance checks always come last, whatever is proposed.',
    input: inputs.PlanInput,
    run: async ({ goal, ...plan }, { api }) => standing(await api('goal.plan', { id: goal, ...plan })),
  }),

  record_dead_end: tool({
    description:
      'Records an approach that you found cannot work, so that every later turn is told. It needs no lease and does not end yours. Loop X records failed reports by itself.',
    input: inputs.DeadEndInput,
    async run({ goal, ...deadEnd }, { api }) {
      await api('goal.deadEnd', { id: goal, ...deadEnd });
      return 'Recorded. Every later packet has it.';
    },
  }),

  raise_gate: tool({
    description:
      'Asks the owner one question, or for something beyond the packet’s limits. It grants nothing by itself: the owner answers in Loop X, perhaps days later, and the answer comes in a later packet. Only the todo that you name stops. Asking the same again gives the first gate, with its answer if it has one.',
    input: inputs.GateInput,
    run: async ({ goal, ...gate }, { api }) => afterGate(await api('goal.raiseGate', { id: goal, ...gate })),
  }),
};
