import { DAY, HOUR, instant } from '../../../../core/basics.ts';
import { canonicalUrl } from '../../../../core/canonical-url.ts';
import { isDeclined } from '../../../../core/capabilities/calendar.ts';
import { feedName } from '../../../../core/capabilities/feeds.ts';
import { t } from '../../../../core/i18n/index.ts';
import { siteOf } from '../../../../core/loops/topics.ts';
import { fail, isTransient, ProblemError, toProblem } from '../../../../core/problem.ts';
import { dayOf } from '../../../../core/schedule.ts';
import { whole, type Reader, type Sighting } from '../subject.ts';
import { fingerprint } from './fingerprint.ts';

// The sources whose list says all that there is to know, and to which nothing is written.

/** A new loop does not work through a feed's archive. */
const OLDEST_ENTRY = 7 * DAY;
const MOST_RESULTS = 20;
const ONCE = { revision: '1', confidential: false };

export const readClock: Reader = async ({ turn }) => {
  const now = Date.now();
  const day = dayOf(now, turn.timeZone);
  const title = turn.loop.name ?? turn.loop.id;
  const item = { key: 'clock', revision: instant(now), reference: day, title, confidential: false };
  return [whole({ item, text: `It is time for the job. Today is ${day}.` })];
};

export const readTodos: Reader = async ({ turn }, account) =>
  (await (await turn.job.capability(account, 'todos')).pending()).map(({ id, confidential, ...todo }) => {
    const { reference, title, url, createdAt } = todo;
    const item = { key: `todo/${account}/${id}`, revision: createdAt, reference, title, url, confidential };
    return whole({ item, text: JSON.stringify(todo) });
  });

export const readCalendar: Reader = async ({ turn, settings }, account) => {
  const now = Date.now();
  const calendar = await turn.job.capability(account, 'calendar');
  const events = await calendar.events({ from: instant(now), to: instant(now + settings.hoursAhead * HOUR) });
  return events
    .filter((event) => !isDeclined(event))
    .map(({ uid, title, description, location, start, end, allDay, attendees, url }) => {
      const people = attendees
        .filter(({ isResource }) => !isResource)
        .map(({ name, address }) => name || address);
      const reference = dayOf(Date.parse(start), turn.timeZone);
      return whole({
        // Without the account, so that an event on two calendars is one item.
        item: { ...ONCE, key: `event/${fingerprint(uid, start)}`, reference, title, url },
        text: JSON.stringify({
          title,
          start,
          end,
          allDay,
          ownersZone: turn.timeZone,
          location,
          people,
          description,
        }),
        isPrivate: true,
      });
    });
};

export const readPages: Reader = async ({ turn, settings }, account) => {
  const pages = await turn.job.capability(account, 'pages');
  const sightings: Sighting[] = [];
  for (const address of settings.addresses) {
    const identity = {
      key: `page/${fingerprint(address)}`,
      reference: siteOf({ url: address }),
      confidential: false,
    };
    try {
      const { title, url, text } =
        (await pages.pageAt(address)) ??
        fail('invalid', t('{{url}} is not a page of {{account}}.', { url: address, account }));
      const item = { ...identity, revision: fingerprint(title, text), title, url };
      sightings.push(whole({ item, text: `${title}\n\n${text}`, isPrivate: true }));
    } catch (error) {
      if (isTransient(toProblem(error))) throw error;
      // It fails when its turn comes, so that it is reported and costs no other page.
      const item = { ...identity, revision: 'unread', title: address };
      sightings.push({ item, open: () => Promise.reject(new ProblemError(toProblem(error))) });
    }
  }
  return sightings;
};

export const readFeeds: Reader = async ({ turn }, account) => {
  const readings = await (await turn.job.capability(account, 'feeds')).read({});
  const broken = readings.filter((reading) => 'problem' in reading);
  if (broken[0] && broken.length === readings.length) throw new ProblemError(broken[0].problem);
  for (const { feed, problem } of broken)
    turn.record({ type: 'withheld', what: feedName(feed), why: problem.message });
  return readings
    .filter((reading) => 'entries' in reading)
    .flatMap(({ feed, title: name, entries }) =>
      entries
        .filter(({ publishedAt }) => !publishedAt || Date.parse(publishedAt) > Date.now() - OLDEST_ENTRY)
        .map(({ id, ...entry }) => {
          const { title, url } = entry;
          const item = {
            ...ONCE,
            key: `entry/${fingerprint(feed, id)}`,
            reference: feedName(feed),
            title,
            url,
          };
          return whole({ item, text: JSON.stringify({ feed: name, ...entry }) });
        }),
    );
};

export const readSearch: Reader = async ({ turn, settings }, account) => {
  const search = await turn.job.capability(account, 'search');
  return (await search.search(settings.query, { limit: MOST_RESULTS })).map((result) => {
    const { title, url } = result;
    const item = {
      ...ONCE,
      key: `result/${fingerprint(canonicalUrl(url))}`,
      reference: siteOf({ url }),
      title,
      url,
    };
    return whole({ item, text: JSON.stringify(result) });
  });
};
