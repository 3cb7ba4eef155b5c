// Which slots were due, and whether each has one outcome. It shares no code with the scheduler.

const QUARTER = 15 * 60_000;
const HOUR = 4 * QUARTER;
const formats = new Map();

/** What a zone's clocks read, as a time in UTC that reads the same. */
export function reading(time, timeZone) {
  if (!formats.has(timeZone))
    formats.set(
      timeZone,
      new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' }),
    );
  return Date.parse(`${formats.get(timeZone).format(time).replace(' ', 'T')}Z`);
}

function faceOf(read) {
  const [weekday, , , , time] = new Date(read).toUTCString().split(/,? /);
  const [hour, minute] = time.split(':').map(Number);
  return { weekday, hour, minute, time: time.slice(0, 5) };
}

/**
 * Walks from quarter to quarter and reads the clock. `zones` gives the Mac's zone from each time on. A time of
 * day that is left out is due when its hour ends, and one that comes twice is due once. An interval has no such rule.
 */
export function dueSlots({ isDue, tz, schedule }, zones, from, to) {
  const slots = [];
  const isInterval = schedule.split(' ')[1]?.startsWith('*');
  const isDueBefore = (read, quarters) => isDue(faceOf(read - quarters * QUARTER));
  for (let time = Math.floor(from / QUARTER + 1) * QUARTER; time <= to; time += QUARTER) {
    const zone = tz ?? zones.findLast(({ since }) => since < time).zone;
    const read = reading(time, zone);
    const isRepeat = read === reading(time - HOUR, zone);
    const leftOut = read - reading(time - QUARTER, zone) > QUARTER ? [1, 2, 3, 4] : [];
    const isDueNow = isInterval
      ? isDueBefore(read, 0)
      : !isRepeat && [0, ...leftOut].some((quarters) => isDueBefore(read, quarters));
    if (isDueNow) slots.push(time);
  }
  return slots;
}

/**
 * What is wrong with the runs' account of these slots. A run names only its first slot, its last and their number,
 * so each slot between goes to the run with room that ends soonest, which finds a sharing-out if there is one.
 */
export function faultsInAccount(due, runs) {
  const ranges = runs.map(({ id, slots }) => ({
    id,
    first: Date.parse(slots.first),
    last: Date.parse(slots.last),
    room: slots.count,
  }));
  const faults = [];
  for (const slot of due) {
    const named = ranges.filter(({ first, last }) => slot === first || slot === last);
    const around = ranges.filter(({ first, last, room }) => first < slot && slot < last && room > 1);
    const owners = named.length > 0 ? named : around.toSorted((a, b) => a.last - b.last).slice(0, 1);
    for (const owner of owners) owner.room--;
    if (owners.length !== 1) faults.push(`${new Date(slot).toISOString()} has ${owners.length} outcomes`);
  }
  const wrong = ranges.filter(
    ({ room, first, last }) => room !== 0 || !due.includes(first) || !due.includes(last),
  );
  return [...faults, ...wrong.map(({ id }) => `${id} counts slots that are not its own`)];
}
