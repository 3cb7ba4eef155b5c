import { FEED, VIP } from './services.ts';

const at = (time) => (clock) => clock.time === time;
const onWeekdays = (isDue) => (clock) => !['Sat', 'Sun'].includes(clock.weekday) && isDue(clock);
const everyHours = (hours) => (clock) => clock.hour % hours === 0 && clock.minute === 0;

/** A loop of each kind. `isDue` says the same as `schedule` in other words, for the oracle. */
export const LOOPS = [
  {
    kind: 'issues',
    use: ['code'],
    settings: { projects: [{ project: 'team/app', test: 'test' }], followUpMinutes: 120 },
    schedule: '0 10 * * 1-5',
    isDue: onWeekdays(at('10:00')),
  },
  { kind: 'ci-doctor', use: ['code'], tz: 'Australia/Sydney', schedule: '0 * * * *', isDue: everyHours(1) },
  { kind: 'mr-review', use: ['code'], schedule: '0 */3 * * *', isDue: everyHours(3) },
  {
    kind: 'inbox',
    use: ['mail'],
    settings: { vip: [VIP] },
    schedule: '30 9-17 * * *',
    isDue: ({ hour, minute }) => hour >= 9 && hour <= 17 && minute === 30,
  },
  { kind: 'meeting-prep', use: ['diary', 'mail'], schedule: '0 */2 * * *', isDue: everyHours(2) },
  // These two fall in the hour that goes missing, and in the one that comes twice.
  { kind: 'rss', use: ['feeds'], schedule: '30 2 * * *', isDue: at('02:30') },
  {
    kind: 'topics',
    use: ['search'],
    settings: { topics: [{ name: 'SQLite', notable: 'New releases.' }] },
    tz: 'Australia/Sydney',
    schedule: '30 2 * * *',
    isDue: at('02:30'),
  },
  { kind: 'daily-digest', use: ['code', 'diary'], schedule: '30 8 * * 1-5', isDue: onWeekdays(at('08:30')) },
  {
    kind: 'stale-work',
    use: ['code'],
    schedule: '0 9 * * 1',
    isDue: ({ weekday, time }) => weekday === 'Mon' && time === '09:00',
  },
  {
    kind: 'release-notes',
    use: ['code'],
    settings: { projects: [{ project: 'team/app' }] },
    tz: 'UTC',
    schedule: '0 */4 * * *',
    isDue: everyHours(4),
  },
  {
    kind: 'bot',
    use: ['team'],
    notify: [],
    settings: { idleMinutes: 0.1 },
    schedule: '',
    isDue: () => false,
  },
  {
    kind: 'custom',
    use: ['diary'],
    name: 'Agenda',
    instructions: 'Say what to bring.',
    settings: { source: 'calendar' },
    schedule: '15 11,15 * * *',
    isDue: (clock) => at('11:15')(clock) || at('15:15')(clock),
  },
];

export const ACCOUNTS = [
  {
    id: 'code',
    type: 'gitlab',
    settings: { url: 'https://code.example' },
    secret: 'made-up-code-host-value-0',
  },
  { id: 'feeds', type: 'rss', settings: { urls: [FEED] } },
  { id: 'search', type: 'tavily', settings: {}, secret: ['tvly', 'made-up-value-0123456789'].join('-') },
  { id: 'channel', type: 'slack-webhook', settings: {}, secret: 'https://hooks.example/made-up-value' },
];
