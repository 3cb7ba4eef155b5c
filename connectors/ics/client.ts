import { DAY } from '../../core/basics.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { ClientContext } from '../client.ts';
import { spanOf } from '../office/calendar.ts';
import { openSource } from './download.ts';
import { eventsIn, type Reading } from './events.ts';
import { IcsSettings } from './manifest.ts';
import type { Span } from './timing.ts';

const TESTED = 30 * DAY;

export async function open(context: ClientContext): Promise<Connection> {
  const source = await openSource(context);
  const { addresses } = IcsSettings.parse(context.settings);
  const own = source.user.includes('@') ? [...addresses, source.user] : addresses;
  const read = async (span: Span): Promise<Reading> => eventsIn(await source.download(), span, own);

  return {
    async test() {
      const file = await source.download();
      const reading = eventsIn(file, { from: Date.now(), to: Date.now() + TESTED }, own);
      const name = clippedLine(file.head.text('x-wr-calname'), 100);
      return {
        identity: name ? `${name} (${source.host})` : source.host,
        missing: [],
        warnings: warningsOf(reading),
      };
    },
    async peek(range) {
      const { events, errors } = await read(spanOf(range));
      return { items: events.map(({ title, start, url }) => ({ title, start, url })), errors };
    },
    calendar: { events: async (range) => (await read(spanOf(range))).events },
  };
}

function warningsOf({ events, errors }: Reading): string[] {
  const people = events.flatMap(({ attendees, organiser }) =>
    organiser ? [organiser, ...attendees] : attendees,
  );
  if (events.length === 0 || people.some(({ isOwner }) => isOwner)) return errors;
  const warning =
    people.length === 0
      ? t(
          'No coming event names anyone, so none gets a brief. Some services leave people out of a published calendar.',
        )
      : t(
          'No coming event has an address that is known to be yours. Enter your addresses, so that declined meetings get no brief.',
        );
  return [warning, ...errors];
}
