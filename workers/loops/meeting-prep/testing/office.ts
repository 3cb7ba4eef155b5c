import { onTestFinished, vi } from 'vitest';
import { HOUR, instant } from '../../../../core/basics.ts';
import { meetingActions } from '../../../../core/loops/meeting-prep.ts';
import { toProblem } from '../../../../core/problem.ts';
import { caller } from '../../../../core/protocol/rpc.ts';
import { ItemReport } from '../../../../core/runs.ts';
import { createActionContext } from '../../../runtime/actions.ts';
import { createTurn } from '../../../runtime/desk.ts';
import { takeTurn } from '../../../runtime/turn.ts';
import { actions } from '../actions.ts';
import { loop } from '../loop.ts';

/** The time at which each test begins, half an hour before `meeting()`. */
export const NOW = Date.parse('2027-03-01T09:30:00Z');

export function person(name, more = {}) {
  return {
    name,
    address: `${name}@example.com`,
    isOwner: false,
    isResource: false,
    response: 'accepted',
    ...more,
  };
}

export function meeting({ at = NOW + HOUR / 2, title = 'Planning', ...more } = {}) {
  return {
    uid: title,
    recurring: false,
    title,
    description: '',
    location: '',
    start: instant(at),
    end: instant(at + HOUR),
    allDay: false,
    organiser: person('teammate'),
    attendees: [person('owner', { isOwner: true })],
    ...more,
  };
}

export function calendarWith(events) {
  const read = async ({ from, to }) => events.filter(({ start, end }) => end > from && start < to);
  return { type: 'ics', calendar: { events: read } };
}

/** The real loop and runtime, with these open accounts, a stand-in for main, and a clock that the test sets. */
export function openOffice(accounts, settings = {}) {
  vi.useFakeTimers({ now: NOW, toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const memory = new Map();
  const handled = new Set();
  let finished = [];
  let wakeAt;
  const main = {
    event: () => undefined,
    'agent.setup': () => ({}),
    mask: ({ text }) => text,
    'memory.get': ({ name }) => memory.get(name),
    'memory.set': ({ name, value }) => memory.set(name, value),
    'mail.excluded': () => [],
    'wake.set': ({ at }) => (wakeAt = at),
    'items.pending': (items) =>
      items.filter(({ key, revision }) => !handled.has(`${key} ${revision}`)).map(({ key }) => key),
    'item.begin': () => 'work',
    'item.finish'({ item, report }) {
      const parsed = ItemReport.parse(report);
      for (const [name, value] of Object.entries(parsed.memory)) memory.set(name, value);
      handled.add(`${item.key} ${item.revision}`);
      finished.push({ ...item, ...parsed });
    },
  };
  const job = {
    signal: new AbortController().signal,
    grant: { accounts: Object.entries(accounts).map(([id, { type }]) => ({ id, type })) },
    host: async (name, input) => main[name](input),
    connection: async (id) => accounts[id],
    capability: async (id, name) => accounts[id][name],
  };
  const config = { use: Object.keys(accounts), settings, agent: 'claude' };
  const turn = createTurn(job, { loop: config, agent: 'claude', instructions: '', timeZone: 'UTC' });

  return {
    act: caller(meetingActions, actions(createActionContext(turn, undefined))),
    async run(at = Date.now(), only?) {
      vi.setSystemTime(at);
      finished = [];
      const problem = await takeTurn({ ...turn, only }, loop).then(({ problems }) => problems[0], toProblem);
      return { items: finished, wakeAt, problem };
    },
  };
}

export function section({ briefing }, heading) {
  return briefing.sections.find((each) => each.heading === heading)?.lines ?? [];
}
