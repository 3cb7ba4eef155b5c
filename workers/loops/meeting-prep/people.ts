import { z } from 'zod';
import type { Attendee, CalendarEvent } from '../../../core/capabilities/calendar.ts';
import { t } from '../../../core/i18n/index.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import type { Turn } from '../../runtime/loop.ts';
import { isGap, tryToRead, type Gap } from '../../runtime/readings.ts';

/** The owner's addresses, in the form that `mailboxOf` gives. */
export type Own = ReadonlySet<string>;

const Addresses = z.array(z.string());

/** Mail to `name+tag@host` goes to `name@host`. */
export function mailboxOf(address: string): string {
  return address.toLowerCase().replace(/\+[^@]*@/, '@');
}

export function ownOf(addresses: Iterable<string>): Own {
  return new Set([...addresses].filter(Boolean).map(mailboxOf));
}

/** What the mailboxes last said. It spares each poll a sign-in, and stands in for a mailbox that is down. */
export async function recallOwnAddresses(turn: Turn): Promise<string[]> {
  const lists = accountsWith(turn, 'mail').map((id) => turn.recall(`addresses/${id}`, Addresses));
  return (await Promise.all(lists)).flatMap((list) => list ?? []);
}

/** Asks each mailbox afresh. Returns those that did not answer. */
export async function learnOwnAddresses(turn: Turn): Promise<Gap[]> {
  const readings = accountsWith(turn, 'mail').map((id) =>
    tryToRead(turn, id, async () => {
      const mailbox = await turn.job.capability(id, 'mail');
      await turn.remember(`addresses/${id}`, await mailbox.addresses());
    }),
  );
  return (await Promise.all(readings)).filter(isGap);
}

export function everyoneIn({ organiser, attendees }: CalendarEvent): Attendee[] {
  return organiser ? [organiser, ...attendees] : [...attendees];
}

/** The people beside the owner, each once, the organiser first. Rooms are not people. */
export function othersIn(event: CalendarEvent, own: Own): Attendee[] {
  // The organiser's entry as an attendee comes later and wins, since it holds their answer.
  const people = new Map(everyoneIn(event).map((person) => [person.address || person.name, person]));
  return [...people.values()].filter((person) => !person.isResource && !isOwner(person, own));
}

/** Why the event gets no brief, whatever the time. */
export function whyNoBrief(event: CalendarEvent, own: Own): string | undefined {
  if (event.allDay) return t('It lasts all day.');
  const answers = event.attendees.filter((person) => isOwner(person, own)).map(({ response }) => response);
  if (answers.includes('declined') && !answers.includes('accepted')) return t('You declined it.');

  const others = othersIn(event, own);
  const [first] = others;
  // With no address to know the owner by, an organiser who invited nobody is taken to be the owner.
  const isOwnEntry = own.size === 0 && others.length === 1 && first?.address === event.organiser?.address;
  if (!first || isOwnEntry) return t('Nobody else is in it.');
  return others.every(({ response }) => response === 'declined')
    ? t('Everyone else declined it.')
    : undefined;
}

function isOwner(person: Attendee, own: Own): boolean {
  return person.isOwner || own.has(mailboxOf(person.address));
}
