import { expect, test, vi } from 'vitest';
import { keepMenu } from './kept-menu.ts';
import { trayMenu } from './tray-menu.ts';

/** Stands in for Electron's. The journeys of the tray use the real one. */
const build = (items) => ({
  items: items.map((item) => ({ ...item, submenu: item.submenu && build(item.submenu) })),
});
const find = (menu, label) => menu.items.find((item) => item.label === label);

function tray() {
  const actions = { now: () => 0, stop: vi.fn() };
  const menuFor = keepMenu(build);
  const show = (loop) =>
    menuFor(trayMenu({ loops: [{ id: 'mail', title: 'Mail', ...loop }], alerts: [] }, [], actions));
  return { actions, show };
}

test('runs start and end in one menu, which stops the run that it shows', () => {
  const { actions, show } = tray();
  const menu = show({});
  for (const id of ['first', 'second']) expect(show({ current: { id, status: 'running' } })).toBe(menu);

  expect(find(menu, 'Stop Mail Now').visible).toBe(true);
  expect(find(find(menu, 'Mail').submenu, 'Run Now').enabled).toBe(false);
  find(menu, 'Stop Mail Now').click();
  expect(actions.stop.mock.calls).toEqual([['second']]);

  expect(show({})).toBe(menu);
  expect(find(menu, 'Stop Mail Now').visible).toBe(false);
  expect(find(find(menu, 'Mail').submenu, 'Run Now').enabled).toBe(true);
});

test.each([{ paused: true }, { id: 'other' }])('an item never takes on another meaning: %o', (change) => {
  const { show } = tray();
  expect(show({})).not.toBe(show(change));
});
