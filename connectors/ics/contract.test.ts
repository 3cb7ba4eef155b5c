import { DAY, MINUTE } from '../../core/basics.ts';
import { between, calendarOf, event, OWNER, stamp } from '../../e2e/meetings/calendar.ts';
import { serveOnLoopback } from '../../e2e/stand-ins/loopback.ts';
import { describeCalendar } from '../testing/contracts/calendar.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

const attendee = ({ address, response = 'needs-action', room = false }) =>
  `ATTENDEE;CUTYPE=${room ? 'ROOM' : 'INDIVIDUAL'};PARTSTAT=${response.toUpperCase()}:mailto:${address}`;

/** A meeting as a calendar program would export it. */
function exported({
  title,
  start,
  minutes = 30,
  weeks,
  changes = {},
  organiser,
  ownResponse,
  guests = [],
  html,
  joinUrl,
}) {
  const first = Date.parse(start);
  const lasting = (from) => between(from, from + minutes * MINUTE);
  const changed = Object.entries(changes).map(([week, change]) => ({
    usual: first + Number(week) * 7 * DAY,
    change,
  }));
  const main = event(
    title,
    ...(start.includes('T') ? lasting(first) : [`DTSTART;VALUE=DATE:${start.replaceAll('-', '')}`]),
    ...(weeks ? [`RRULE:FREQ=WEEKLY;COUNT=${weeks}`] : []),
    ...changed.filter(({ change }) => change === 'excluded').map(({ usual }) => `EXDATE:${stamp(usual)}`),
    `ORGANIZER:mailto:${organiser ?? OWNER}`,
    ...(organiser ? [{ address: OWNER, response: ownResponse }, ...guests] : guests).map(attendee),
    ...(html ? [`DESCRIPTION:${html}`] : []),
    ...(joinUrl ? [`X-GOOGLE-CONFERENCE:${joinUrl}`] : []),
  );
  const exceptions = changed
    .filter(({ change }) => change !== 'excluded')
    .map(({ usual, change }) =>
      event(
        title,
        `RECURRENCE-ID:${stamp(usual)}`,
        ...(change.movedTo ? lasting(Date.parse(change.movedTo)) : [...lasting(usual), 'STATUS:CANCELLED']),
      ),
    );
  return [main, ...exceptions].flat();
}

describeCalendar('ics', async () => {
  const events = [];
  const server = await stopAfterTest(serveOnLoopback(() => ({ status: 200, body: calendarOf(...events) })));
  return {
    ...server,
    open: (effects) => openAccount('ics', { addresses: [OWNER] }, `${server.origin}/a.ics`, { effects }),
    addMeeting: (meeting) => events.push(exported(meeting)),
  };
});
