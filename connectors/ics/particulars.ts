import { createHash } from 'node:crypto';
import { instant } from '../../core/basics.ts';
import type { Attendee, CalendarEvent } from '../../core/capabilities/calendar.ts';
import { clip, clippedLine, stripControls } from '../../core/text/plain.ts';
import { decodePath } from '../decode-path.ts';
import { htmlToText } from '../html-text.ts';
import { toAddress } from '../mail/headers.ts';
import { isGoogleSystemAddress, MOST_DESCRIPTION_LENGTH } from '../office/calendar.ts';
import type { Block, Property } from './file.ts';
import type { Occurrence } from './series.ts';

const MOST_ATTENDEES = 500;
const HTML = /<\/(?:a|b|i|u|p|div|span|li|ul|ol|html|strong|h\d)>|<br\s*\/?>/i;
const JOIN_PROPERTIES = ['conference', 'x-google-conference', 'x-microsoft-skypeteamsmeetingurl'];
const CALL =
  /https:\/\/(?:[\w-]+\.)*(?:zoom\.us\/(?:j|my|w)|meet\.google\.com|teams\.(?:microsoft|live)\.com\/(?:l\/meetup-join|meet)|webex\.com|meet\.jit\.si|vc\.feishu\.cn|meeting\.tencent\.com)\/[^\s<>")]*[^\s<>").,]/i;
const RESPONSES: Readonly<Record<string, Attendee['response']>> = {
  ACCEPTED: 'accepted',
  DECLINED: 'declined',
  DELEGATED: 'declined',
  TENTATIVE: 'tentative',
};

/** An event with no UID gets one from what it is, so that it has the same one next time. */
export function uidOf(block: Block): string {
  const likeness = (): string =>
    ['summary', 'dtstart', 'organizer'].map((name) => block.text(name)).join('\n');
  return block.text('uid') || createHash('sha256').update(likeness()).digest('hex');
}

export function titleOf(block: Block): string {
  return clippedLine(block.text('summary'), 500);
}

export function toEvent(uid: string, occurrence: Occurrence, own: ReadonlySet<string>): CalendarEvent {
  const { blocks, start, end, isDate, recurring } = occurrence;
  const all = (name: string): Property[] =>
    blocks.map((block) => block.all(name)).find(({ length }) => length > 0) ?? [];
  const text = (name: string): string => all(name)[0]?.text.trim() ?? '';
  const [organiser] = all('organizer');
  const description = plainText(text('description') || unescaped(text('x-alt-desc')));
  const location = clippedLine(text('location'), 2000);
  return {
    uid,
    recurring,
    title: blocks.map(titleOf).find(Boolean) ?? '',
    description,
    location,
    start: instant(start),
    end: instant(end),
    allDay: isDate || /^true$/i.test(text('x-microsoft-cdo-alldayevent')),
    organiser: organiser && toPerson(organiser, own),
    attendees: all('attendee')
      .slice(0, MOST_ATTENDEES)
      .map((property) => toPerson(property, own)),
    url: webAddress(text('url')),
    joinUrl:
      JOIN_PROPERTIES.map((name) => webAddress(text(name))).find(Boolean) ??
      CALL.exec(`${location}\n${description}`)?.[0],
  };
}

function toPerson(property: Property, own: ReadonlySet<string>): Attendee {
  // Apple names a person by an id of its own, and gives the address beside it.
  const given = [decodePath(property.text.replace(/^mailto:|\s/gi, '')), property.parameter('email')];
  const { name, address } = toAddress(
    property.parameter('cn'),
    given.find((each) => each.includes('@')) ?? '',
  );
  return {
    name,
    address,
    isOwner: own.has(address),
    isResource: /^(?:room|resource)$/i.test(property.parameter('cutype')) || isGoogleSystemAddress(address),
    response: RESPONSES[property.parameter('partstat').toUpperCase()] ?? 'unknown',
  };
}

/** Google puts HTML where the standard wants plain text, and keeps plain line ends inside it. */
function plainText(text: string): string {
  if (!HTML.test(text)) return clip(stripControls(text), MOST_DESCRIPTION_LENGTH);
  const html = /<html/i.test(text) ? text : text.replaceAll('\n', '<br>');
  return htmlToText(html, MOST_DESCRIPTION_LENGTH, { links: true });
}

/** The library undoes the escapes only of the properties that it knows. */
function unescaped(text: string): string {
  return text.replace(/\\([\\,;n])/gi, (_, mark: string) => (/n/i.test(mark) ? '\n' : mark));
}

function webAddress(text: string): string | undefined {
  return /^https?:\/\/\S{1,2000}$/i.test(text) && URL.canParse(text) ? text : undefined;
}
