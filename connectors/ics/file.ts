import ICAL from 'ical.js';
import { z } from 'zod';
import { decodeText } from '../mail/charset.ts';

// The library gives up on a whole file for one bad line. So the file is only cut into its events here,
// and the library parses each line by itself.

const FOLD = /(?:\r\r?\n?|\n)[ \t]/g;
const BOUNDARY = /^\ufeff?\s*(BEGIN|END):(V[A-Z]+)\s*$/i;
const DEEPEST = 8;

/** One line in jCal: its name, parameters, type and values. */
const Parsed = z.tuple([z.string(), z.record(z.string(), z.unknown()), z.string()], z.unknown());

export interface Property {
  readonly values: readonly unknown[];
  /** The first value when it is text, and otherwise nothing. */
  readonly text: string;
  parameter(name: string): string;
}

/** A component's lines. They are parsed when asked for, since most events of a file are long past. */
export interface Block {
  /** Throws when such a line is malformed. */
  strictly(name: string): Property[];
  /** Leaves malformed lines out. */
  all(name: string): Property[];
  text(name: string): string;
}

export interface CalendarFile {
  readonly head: Block;
  readonly events: readonly Block[];
  /** The text of each VTIMEZONE. */
  readonly zones: readonly string[];
  /** The file ends before its calendar does. */
  readonly isCut: boolean;
}

/** Undefined when the bytes are no calendar. */
export function readFile(bytes: Buffer, charset?: string): CalendarFile | undefined {
  const text = unfolded(bytes, charset);
  if (/^\s*</.test(text) || !/^[^\S\r\n\u2028\u2029]*BEGIN:VCALENDAR/im.test(text)) return undefined;
  const head: string[] = [];
  const events: string[][] = [];
  const zones: string[][] = [];
  const open: { name: string; lines: string[] }[] = [];

  for (const line of text.split(/[\r\n]+/)) {
    const [, edge, name = ''] = BOUNDARY.exec(line)?.map((part) => part.toUpperCase()) ?? [];
    if (!edge) {
      open.at(-1)?.lines.push(line);
      continue;
    }
    // Nothing holds another of its own kind, so a beginning also ends one whose own end is missing.
    const at = open.findLastIndex((each) => each.name === name);
    for (const { name: ended, lines } of at < 0 ? [] : open.splice(at)) {
      if (ended === 'VEVENT') events.push(lines);
      if (ended === 'VTIMEZONE') zones.push(lines);
    }
    if (edge === 'BEGIN' && open.length < DEEPEST)
      open.push({ name, lines: name === 'VCALENDAR' ? head : [] });
  }
  return {
    head: blockOf(head),
    events: events.map(blockOf),
    zones: zones.map((lines) => ['BEGIN:VTIMEZONE', ...lines, 'END:VTIMEZONE'].join('\r\n')),
    isCut: open.length > 0,
  };
}

/** Lines are folded by the byte, even inside a character, so they are joined before they are decoded. */
function unfolded(bytes: Buffer, charset: string | undefined): string {
  const start = bytes.subarray(0, 8);
  if (!start.includes(0))
    return decodeText(Buffer.from(bytes.toString('latin1').replace(FOLD, ''), 'latin1'), charset);
  return decodeText(bytes, start.indexOf(0) % 2 === 0 ? 'utf-16be' : 'utf-16le').replace(FOLD, '');
}

function blockOf(lines: readonly string[]): Block {
  const byName = Map.groupBy(lines, (line) => /^[\w-]*/.exec(line)?.[0].toLowerCase());
  const all = (name: string): Property[] => (byName.get(name) ?? []).flatMap(tryToParse);
  return {
    strictly: (name) => (byName.get(name) ?? []).map(parse),
    all,
    text: (name) => all(name)[0]?.text.trim() ?? '',
  };
}

function tryToParse(line: string): Property[] {
  try {
    return [parse(line)];
  } catch {
    return [];
  }
}

function parse(line: string): Property {
  // Names are free of case, and the library takes a rule's only in capitals.
  const tidy = /^rrule/i.test(line) ? line.toUpperCase().replace(/\s|;\s*$/g, '') : line.trimEnd();
  const [, parameters, , ...values] = Parsed.parse(ICAL.parse.property(tidy, ICAL.design.icalendar));
  return {
    values,
    text: typeof values[0] === 'string' ? values[0] : '',
    parameter: (name) =>
      [parameters[name]]
        .flat()
        .filter((part) => typeof part === 'string')
        .join(', ')
        .trim(),
  };
}
