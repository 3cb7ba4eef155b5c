import * as fc from 'fast-check';
import { DAY, HOUR, MINUTE } from '../../core/basics.ts';
import { reading } from './oracle.ts';

/** A Wednesday. New York's clocks go forward on day 4 and Berlin's on day 18, and Sydney's go back on day 24. */
export const START = Date.parse('2027-03-10T00:00:00Z');
export const DAYS = 30;
export const HOME = 'America/New_York';
const AWAY = 'Europe/Berlin';
const CLOCK_CHANGES = [4, 18, 24];

/** What comes in on a usual day, and how many of each. */
export const ARRIVALS = {
  mail: 3,
  urgent: 1,
  vip: 1,
  meeting: 1,
  post: 2,
  question: 1,
  issue: 0.5,
  bug: 0.5,
  change: 1,
  pipeline: 1,
  tag: 0.5,
};

const TROUBLES = [
  ['everything', 'unreachable'],
  ['agent', 'usage-limit'],
  ['agent', 'usage-limit'],
  ...['code', 'mail', 'channel'].flatMap((target) => [
    [target, 'unavailable'],
    [target, 'rate-limited'],
  ]),
  ...['code', 'diary', 'feeds', 'search', 'team', 'sign-in'].map((target) => [target, 'unreachable']),
];
const BLOWS = ['kill', 'kill worker', 'restart', 'nap'].flatMap((blow) =>
  ['thinking', 'sending', 'sent'].map((during) => [blow, during]),
);

/** The true time at which the owner's watch reads this hour. */
function timeOf(day, hour, zone = HOME) {
  const noon = START + day * DAY + 12 * HOUR;
  return noon - (reading(noon, zone) - noon) + Math.round((hour - 12) * HOUR);
}

/** One morning's work, with one arrival of each kind, so many times four weeks after the month. */
export function laterMorning(visit) {
  const day = DAYS - 2 + 28 * visit;
  const at = (hour, does, ...given) => ({ at: timeOf(day, hour), does, with: given });
  const arrivals = Object.keys(ARRIVALS).map((kind) =>
    at(7.5, 'arrive', kind, `${kind}-${day}${kind.length}x`),
  );
  return [...arrivals, at(9.7, 'open'), at(10.6, 'attend'), at(10.7, 'look back', day), at(10.7, 'close')];
}

/** The month as a list of `{ at, does, with }`, in order. Every fault is in it, on days and at times that the seed picks. */
export async function storyOf(seed) {
  const draws = await fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 5000 });
  const between = (low, high) => Math.floor(low + (draws.pop() / 1e6) * (high - low));
  const [leaves, returns] = [between(8, 12), between(20, 23)];
  const events = [];
  const add = (at, does, ...given) => events.push({ at, does, with: given });
  const zoneOn = (day) => (day >= leaves && day < returns ? AWAY : HOME);
  const on = (day, hour) => timeOf(day, hour, zoneOn(day));
  const atWork = (day) => between(on(day, 9), on(day, 15));

  // The last two days are calm, so that all can come to its end.
  const anyDay = () => between(1, DAYS - 2);
  const free = Array.from({ length: DAYS - 4 }, (_, day) => day + 1).filter((day) =>
    [leaves, returns].every((travels) => Math.abs(day - travels) > 1 && day !== travels - 2),
  );
  const freeDay = () => free.splice(between(0, free.length), 1)[0];
  const closed = [freeDay(), freeDay()].filter((day) => !CLOCK_CHANGES.includes(day));
  const workday = () => {
    const day = anyDay();
    return closed.includes(day) ? workday() : day;
  };

  let serial = 0;
  for (let day = 0; day < DAYS; day++) {
    for (const [kind, each] of day < DAYS - 3 ? Object.entries(ARRIVALS) : [])
      for (let count = Math.floor(day * each); count < Math.floor((day + 1) * each); count++)
        add(
          between(on(day, 8.5), on(day, kind === 'question' ? 16 : 22)),
          'arrive',
          kind,
          `${kind}-${++serial}x`,
        );
    if (closed.includes(day)) continue;
    const morning = on(day, 7) + between(0, HOUR);
    // The flight is slept through. Back home, the zone is changed by hand.
    if (day === leaves) add(morning - 1, 'zone', AWAY);
    if (day === returns) add(on(day, 8.1), 'zone', HOME);
    add(morning, 'open');
    for (const hour of [9.9, 13.9]) add(on(day, hour), 'attend');
    add(on(day, 17.9), 'look back', day);
    if (CLOCK_CHANGES.includes(day + 1) || day === DAYS - 1) continue;
    // The word on what a night without the app has missed stays up for a day.
    const mayQuit = day < DAYS - 2;
    add(on(day, 18) + between(0, HOUR), between(0, 8) === 0 && mayQuit ? 'quit' : 'close');
    if (day + 1 !== leaves) add(on(day, 23) + between(0, 5 * HOUR), 'stir');
  }

  for (const trouble of [...TROUBLES, ...TROUBLES])
    add(atWork(workday()), 'trouble', ...trouble, between(20 * MINUTE, 5 * HOUR));
  add(atWork(between(1, DAYS - 6)), 'trouble', 'code', 'unreachable', 30 * HOUR);
  add(on(workday(), 8.4), 'trouble', 'agent', 'usage-limit', 26 * HOUR);
  for (const blow of [...BLOWS, ...BLOWS]) add(atWork(workday()) - HOUR, 'strike', ...blow);
  for (let count = 0; count < 16; count++)
    add(atWork(workday()), 'lose', count % 2 ? 'answer lost' : 'request lost');
  for (const what of ['token', 'sign-in']) add(atWork(between(1, DAYS - 8)), 'expire', what);
  add(atWork(workday()), 'pause', between(HOUR, 3 * HOUR));
  for (const error of [
    between(-5 * HOUR, -2 * HOUR),
    -20 * MINUTE,
    40 * MINUTE,
    between(3 * HOUR, 6 * HOUR),
    between(20 * HOUR, 30 * HOUR),
  ]) {
    const at = atWork(freeDay());
    add(at, 'clock', error);
    add(at + between(20 * MINUTE, 3 * HOUR), 'clock', 0);
  }
  return events.toSorted((a, b) => a.at - b.at);
}
