import { DAY, HOUR, instant } from '../../core/basics.ts';
import { standInMailbox } from '../../workers/loops/inbox/testing/mailbox.ts';
import { calendarWith, meeting } from '../../workers/loops/meeting-prep/testing/office.ts';
import { standInCodeHost } from './code-host.ts';
import { standInChat } from './team-chat.ts';

export const FEED = 'https://news.example/feed.xml';
export const VIP = 'lead@example.org';
/** Whatever arrives is named like this, so that it can be found in what is written about it. */
const NAME = /\b[a-z]+-\d+x\b/g;
/** The messages that bring news, by their titles. A morning brief or a run's digest may name an item again. */
const TOLD_ONCE = [
  [/^Urgent mail/, 'notice'],
  [/^Daily mail digest/, 'digest'],
  [/^Feed digest/, 'digest'],
  [/^CI failed/, 'diagnosis'],
  [/^A draft review/, 'notice'],
  [/^team\/app tag/, 'notes'],
  [/^meeting-/, 'brief'],
  [/^Agenda/, 'agenda'],
];

/** Stand-ins for every account, behind the capabilities that loops use. They take a write twice if it comes twice. */
export function openServices(laptop, network) {
  const [host, chat, box] = [standInCodeHost(laptop.now), standInChat(laptop), standInMailbox()];
  const [meetings, posts] = [[], []];
  const results = new Map();
  const at = () => instant(laptop.now());
  const mail = (more) => (subject) => box.receive({ id: subject, subject, receivedAt: at(), ...more });

  function count(kind, name) {
    const write = `${kind} ${name}`;
    services.writes.set(write, [...(services.writes.get(write) ?? []), laptop.now()]);
  }

  function store(effect, key) {
    const { about, result = {} } = /^(?:issue|change|review)\./.test(effect.kind) ? host.store(effect) : {};
    if (effect.kind === 'mail.label') box.messages.find(({ id }) => id === effect.message).isUnread = false;
    count(effect.kind, about ?? effect.message ?? effect.thread?.match(NAME)?.[0] ?? key);
    const topic = TOLD_ONCE.find(([title]) => title.test(effect.digest?.title ?? ''))?.[1];
    for (const name of new Set(topic && JSON.stringify(effect.digest).match(NAME))) count(topic, name);
    results.set(key, result);
    return result;
  }

  const reads = {
    code: () => host.reads,
    mail: () => ({ mail: { ...box.mail, withPeople: async () => [] } }),
    diary: () => ({ calendar: calendarWith(meetings).calendar }),
    feeds: () => ({
      feeds: {
        addresses: [FEED],
        read: async () => [
          { feed: FEED, title: 'News', entries: posts.slice(0, 20), omitted: 0, validators: {} },
        ],
      },
    }),
    search: () => ({ search: { search: async () => [] } }),
    team: (job) => ({ chat: chat.reads(job) }),
    channel: () => ({}),
  };

  const services = {
    host,
    chat,
    count,
    /** When each write arrived, by its kind and what it was about. */
    writes: new Map(),
    arrive: {
      ...host.arrive,
      bug: host.arrive.issue,
      mail: mail(),
      urgent: mail(),
      vip: mail({ from: VIP }),
      meeting: (title) => meetings.push(meeting({ title, at: laptop.now() + 3 * HOUR })),
      post: (id) =>
        posts.unshift({ id, title: id, url: `https://news.example/${id}`, summary: '', publishedAt: at() }),
      question: (text) => chat.say(text),
    },
    tidyUp() {
      host.closeOld();
      box.messages = box.messages.filter(
        ({ receivedAt }) => Date.parse(receivedAt) > laptop.now() - 10 * DAY,
      );
    },
    async connect({ id }, job) {
      const afterRequest =
        (call) =>
        async (...given) => {
          // A feed is public.
          await (id === 'feeds' ? network.reach(id) : network.request(id, job));
          return call(...given);
        };
      const writer = {
        perform: (effect, key) => network.write(id, job, () => store(effect, key)),
        // A webhook cannot be asked what it got.
        ...(id !== 'channel' && { lookUp: (_effect, key) => results.get(key) }),
      };
      const guarded = (members) =>
        mapValues(members, (member, name) =>
          name === 'log' || Array.isArray(member) ? member : afterRequest(member),
        );
      return mapValues({ ...reads[id](job), writer }, guarded);
    },
  };
  return services;
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
}
