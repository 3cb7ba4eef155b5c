import { HOUR, instant } from '../../../../core/basics.ts';
import { meetingActions } from '../../../../core/loops/meeting-prep.ts';
import { caller } from '../../../../core/protocol/rpc.ts';
import { createActionContext } from '../../../runtime/actions.ts';
import { NOW, rig } from '../../../runtime/testing/rig.ts';
import { actions } from '../actions.ts';
import { loop } from '../loop.ts';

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

/** The rig around this loop, with its actions. */
export function openOffice(accounts, settings = {}) {
  const { turn, run } = rig(loop, { accounts, settings, main: { 'mail.excluded': () => [] } });
  return { run, act: caller(meetingActions, actions(createActionContext(turn, undefined))) };
}
