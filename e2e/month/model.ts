import { instant, MINUTE, SECOND } from '../../core/basics.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { scoring } from '../feeds/script.ts';
import { inboxScript, isDrafting, isSorting } from '../inbox/script.ts';

const USAGE = { inputTokens: 1000, outputTokens: 100, costUsd: 0.01 };
export const GOAL_STEPS = 20;

const todos = Array.from({ length: GOAL_STEPS }, (_, index) => ({
  id: `step-${index}`,
  title: `Step ${index}`,
  detail: '',
  priority: 3,
  after: [],
  check: `check ${index}`,
  waitsFor: null,
  needs: [],
}));

/** One answer that fits every question, since each schema takes only its own fields. */
function answerTo(task) {
  if (isSorting(task) || isDrafting(task)) return inboxScript(task).answer;
  const isPlan = task.prompt.includes('what="packet"') && !task.prompt.includes('Step ');
  return {
    summary: 'In short.',
    language: 'en',
    title: 'Mend it',
    cause: 'A slip.',
    change: 'Mended.',
    lesson: '',
    outcome: /\bbug-\d+x/.test(task.prompt) ? 'fixed' : 'answered',
    reply: 'Like this.',
    agrees: true,
    weakensTests: false,
    reason: 'It does.',
    findings: [],
    points: [],
    followUps: [],
    category: 'test',
    culprit: '',
    quotes: ['Error: expected 1 to be 2'],
    fix: 'Expect 2.',
    queries: ['news'],
    gaps: [],
    stories: [],
    matters: true,
    details: '',
    label: 'loop:seen',
    todos: isPlan ? todos : [],
    deadEnds: [],
    gate: null,
    ...scoring()(task).answer,
  };
}

/** A stand-in for the agent CLIs and their model. It takes its time, and has a usage limit. */
export function standInAgents(laptop, network) {
  async function think(job, { name: agent }, mode) {
    const limit = network.troubleWith('agent', 'usage-limit');
    if (limit) {
      network.met.add('usage-limit');
      fail('usage-limit', 'The usage limit is reached.', { agent, retryAt: instant(limit.until) });
    }
    if (!laptop.isOnline()) fail('unreachable', 'The model cannot be reached.', { agent });
    await laptop.workers.spend(job, 'thinking', mode === 'full' ? 18 * MINUTE : 20 * SECOND);
    return { agent, mode, promptBytes: 1000, usage: USAGE, windows: [] };
  }

  return {
    async askAgent(job, setup, task) {
      task.onCall(await think(job, setup, task.access.mode));
      return task.answer.parse(answerTo(task));
    },
    async startSession(job, setup, { tools, onEvent }) {
      const use = (name, input) => tools.find((tool) => tool.name === name).run(input);
      async function send() {
        await use('read_thread', {});
        onEvent({ type: 'call', call: await think(job, setup, 'tools') });
        await use('send', { text: 'An answer.', remindAfterMinutes: 0 });
        return { status: 'answered', text: '' };
      }
      return {
        send: () => send().catch((error) => ({ status: 'failed', problem: toProblem(error) })),
        stop: async () => undefined,
        snapshot: () => ({ state: 'idle' }),
      };
    },
  };
}
