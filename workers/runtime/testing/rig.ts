import { onTestFinished, vi } from 'vitest';
import { toProblem } from '../../../core/problem.ts';
import { ItemReport } from '../../../core/runs.ts';
import { createTurn } from '../desk.ts';
import { takeTurn } from '../turn.ts';

/** A Monday morning. */
export const NOW = Date.parse('2027-03-01T08:30:00Z');

/**
 * The real runtime around a loop, with accounts that are open already (`{ type, ...capabilities }`), a
 * stand-in for main, a model that is the function `answer`, and a clock that the test sets. Without
 * `answer`, a question goes on to `askAgent`.
 */
export function rig(loop, { accounts = {}, settings = {}, main: more = {}, answer, timeZone = 'UTC' }) {
  vi.useFakeTimers({ now: NOW, toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const memory = new Map();
  const handled = new Set();
  const [events, asked] = [[], []];
  let finished = [];
  let wakeAt;
  const main = {
    event: ({ event }) => void events.push(event),
    'memory.get': ({ name }) => memory.get(name),
    'memory.set': ({ name, value }) => memory.set(name, value),
    'wake.set': ({ at }) => void (wakeAt = at),
    'agent.setup': () => ({}),
    mask: ({ text }) => text,
    'items.pending': (items) =>
      items.filter(({ key, revision }) => !handled.has(`${key} ${revision}`)).map(({ key }) => key),
    'item.history': () => [],
    'item.begin': () => 'work',
    'item.finish'({ item, report }) {
      const parsed = ItemReport.parse(report);
      for (const [name, value] of Object.entries(parsed.memory)) memory.set(name, value);
      if (!parsed.problem) handled.add(`${item.key} ${item.revision}`);
      finished.push({ ...item, ...parsed });
    },
    ...more,
  };
  const job = {
    signal: new AbortController().signal,
    grant: { accounts: Object.entries(accounts).map(([id, { type }]) => ({ id, type })) },
    host: async (name, input) => main[name](input),
    connection: async (id) => accounts[id],
    capability: async (id, name) => accounts[id][name],
  };
  const config = { use: Object.keys(accounts), settings, agent: 'claude' };
  const turn = createTurn(job, { loop: config, agent: 'claude', instructions: '', timeZone });

  async function ask(question) {
    asked.push(question);
    return question.answer.parse(answer(question));
  }
  const withModel = (lead) => ({
    ...lead,
    async open() {
      const task = await lead.open();
      return task.work ? { ...task, work: (desk) => task.work({ ...desk, ask }) } : task;
    },
  });
  async function discover(given) {
    const found = await loop.discover(given);
    return { ...found, leads: found.leads.map(withModel) };
  }

  return {
    turn,
    events,
    asked,
    async run({ at = Date.now(), only } = {}) {
      vi.setSystemTime(at);
      finished = [];
      const ended = takeTurn({ ...turn, only }, answer ? { discover } : loop);
      const problem = await ended.then(({ problems }) => problems[0], toProblem);
      return { items: finished, wakeAt, problem };
    },
  };
}

export function linesUnder({ briefing }, heading) {
  return briefing.sections.find((each) => each.heading === heading)?.lines ?? [];
}
