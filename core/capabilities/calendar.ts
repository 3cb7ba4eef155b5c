export interface Attendee {
  readonly name: string;
  /** In lower case. */
  readonly address: string;
  readonly isOwner: boolean;
  /** A room or a piece of equipment. */
  readonly isResource: boolean;
  readonly response: 'accepted' | 'declined' | 'tentative' | 'unknown';
}

/** One occurrence. A series comes expanded, with its moved occurrences at their new times. */
export interface CalendarEvent {
  /** The iCalendar UID, which a series shares and which is the same on every calendar that holds it. */
  readonly uid: string;
  readonly recurring: boolean;
  readonly title: string;
  /** Plain text, with each link's address written out. */
  readonly description: string;
  readonly location: string;
  /** In UTC, as `toISOString` writes it. */
  readonly start: string;
  readonly end: string;
  readonly allDay: boolean;
  readonly organiser?: Attendee;
  readonly attendees: readonly Attendee[];
  readonly url?: string;
  readonly joinUrl?: string;
}

export interface Calendar {
  /** All that overlap the range, by start, without the cancelled ones. */
  events(range: { from: string; to: string }): Promise<CalendarEvent[]>;
}

export function isDeclined({ attendees }: CalendarEvent): boolean {
  return attendees.some(({ isOwner, response }) => isOwner && response === 'declined');
}
