import { expect, test, vi } from 'vitest';
import { presenceOf, statusLine } from './presence.ts';
import { trayMenu } from './tray-menu.ts';

// Local times, so that the words are the same in every time zone. The 2nd is a Monday.
const at = (day, hour) => new Date(2026, 10, day, hour).toISOString();
const NOW = Date.parse(at(2, 9));

const loop = (id, more) => ({ id, title: id, paused: false, nextAt: at(2, 10), ...more });
const running = (id) => loop(id, { current: { id: `run-${id}`, status: 'running' } });
const status = (more) => ({ paused: false, loops: [], reviewCount: 0, alerts: [], ...more });

function menuOf(state, cards = []) {
  const actions = Object.fromEntries(
    ['now', 'open', 'pause', 'resume', 'run', 'stop', 'quit'].map((name) => [name, vi.fn()]),
  );
  actions.now.mockReturnValue(NOW);
  const items = trayMenu(status(state), cards, actions);
  const item = (...path) =>
    path.reduce(({ submenu }, name) => submenu.find(({ label }) => label === name), { submenu: items });
  return { actions, item, labels: items.flatMap(({ label, visible = true }) => (visible && label) || []) };
}

test.each([
  [{}, 'idle', 'No loops yet'],
  [{ loops: [loop('Late', { nextAt: at(3, 8) }), loop('Soon')] }, 'idle', 'Next: Soon, Mon 10:00'],
  [{ loops: [loop('Monthly', { nextAt: at(30, 8) })] }, 'idle', 'Next: Monthly, Nov 30, 08:00'],
  [
    { loops: [loop('A', { current: { status: 'waiting', reason: 'Waiting for host.' } })] },
    'idle',
    'Waiting for host.',
  ],
  [{ loops: [running('Issues')] }, 'running', 'Running Issues'],
  [{ loops: [running('A'), running('B')], reviewCount: 1 }, 'needs-you', 'Running 2 loops'],
  [{ alerts: [{}] }, 'needs-you', 'No loops yet'],
  [{ loops: [loop('A', { paused: true })] }, 'paused', 'Every loop is paused'],
  [{ paused: true, pausedUntil: at(2, 15), reviewCount: 3 }, 'paused', 'Paused until Mon 15:00'],
])('state %# has its icon and its line', (state, icon, line) => {
  expect(presenceOf(status(state))).toBe(icon);
  expect(statusLine(status(state), NOW).replaceAll(/\s/g, ' ')).toBe(line);
});

test('a timed pause counts from the click, not from when the menu was built', () => {
  const { actions, item } = menuOf({});
  actions.now.mockReturnValue(Date.parse(at(4, 20)));
  item('Pause for an Hour').click();
  item('Pause Until Tomorrow').click();
  expect(actions.pause.mock.calls).toEqual([[{ until: at(4, 21) }], [{ until: at(5, 0) }]]);
});

test('during a pause, the run that is finishing can be stopped', () => {
  const { actions, item, labels } = menuOf({ paused: true, loops: [running('Issues')] });
  expect(labels).toEqual(['Paused', 'Stop Issues Now', 'Resume All', 'Issues', 'Open Loop X', 'Quit Loop X']);
  expect(item('Issues', 'Run Now').enabled).toBe(false);
  item('Stop Issues Now').click();
  expect(actions.stop).toHaveBeenCalledWith('run-Issues');
});

test.each([
  [{ state: 'listening' }, 'Listening'],
  [{ state: 'hibernating' }, 'Hibernating'],
  [{ state: 'offline', problem: { kind: 'unreachable', message: 'No route.' } }, 'Reconnecting'],
  [{ state: 'offline', problem: { kind: 'signed-out', message: 'Refused.' } }, 'Token revoked'],
])('a bot shows how it stands, and cannot be run: %j', (bot, word) => {
  const { labels } = menuOf({ loops: [loop('Helper', { nextAt: undefined, bot })] });
  expect(labels.filter((label) => label === `Helper: ${word}`)).toHaveLength(2);
  const { item } = menuOf({ loops: [loop('Issues'), loop('Helper', { nextAt: undefined, bot })] });
  expect(item(`Helper: ${word}`).submenu.flatMap(({ label }) => label ?? [])).toEqual([
    bot.problem?.message ?? word,
    'Pause',
    'Show in Loop X',
  ]);
});

test('a review opens its card; outside text stays on one short line; a confidential title stays out', () => {
  const cards = [
    { id: 'a', title: `R&D\n\u202eplan ${'x'.repeat(500)}` },
    { id: 'b', title: 'Leaked salaries', item: { confidential: true, reference: 'team/app#7' } },
  ];
  const { actions, item, labels } = menuOf({ reviewCount: 2 }, cards);
  expect(labels.slice(1, 4)).toEqual([
    'Review 2 Items…',
    expect.stringMatching(/^R&&D plan x{50}…$/),
    'team/app#7',
  ]);
  item('team/app#7').click();
  expect(actions.open).toHaveBeenCalledWith({ screen: 'review', id: 'b' });
});

test('a hundred loops and reviews still make a short menu', () => {
  const many = Array.from({ length: 100 }, (_, index) => loop(`loop-${index}`));
  const { actions, item, labels } = menuOf({ loops: many, reviewCount: 100 }, many);
  expect(labels.length).toBeLessThan(15);
  item('Loops', 'loop-99', 'Run Now').click();
  expect(actions.run).toHaveBeenCalledWith('loop-99');
});
