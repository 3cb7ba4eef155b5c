import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Place } from '../../../core/api/app.ts';
import type { LoopView } from '../../../core/api/loops.ts';
import type { ReviewCard } from '../../../core/api/review.ts';
import type { Status } from '../../../core/api/status.ts';
import { HOUR, instant } from '../../../core/basics.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { clippedLine } from '../../../core/text/plain.ts';
import { SEPARATOR } from './app-menu.ts';
import { botLine, isRunning, loopLine, statusLine } from './presence.ts';

export interface TrayActions {
  now(): number;
  open(place?: Place): void;
  pause(scope: { loop?: string; until?: string }): void;
  resume(scope: { loop?: string }): void;
  run(loop: string): void;
  stop(run: string): void;
  quit(): void;
}

const LISTED_CARDS = 5;
const LISTED_ALERTS = 3;
/** With more loops than this, they move into a submenu. */
const LISTED_LOOPS = 8;
const LABEL_LENGTH = 60;

export function trayMenu(status: Status, cards: readonly ReviewCard[], actions: TrayActions): Item[] {
  const loops = status.loops.map((loop) => loopItem(loop, actions));
  const sections: Item[][] = [
    [heading(statusLine(status, actions.now())), ...stopItems(status, actions)],
    status.alerts.slice(0, LISTED_ALERTS).map(({ problem }) => ({
      id: 'alert',
      label: label(problem.message),
      click: () => actions.open({ screen: 'today' }),
    })),
    reviewItems(cards, actions),
    pauseItems(status, actions),
    loops.length > LISTED_LOOPS ? [{ label: t('Loops'), submenu: loops }] : loops,
    [
      { id: 'open', label: t('Open Loop X'), click: () => actions.open() },
      { id: 'quit', label: t('Quit Loop X'), click: () => actions.quit() },
    ],
  ];
  return sections
    .filter((items) => items.length > 0)
    .flatMap((items, index) => (index === 0 ? items : [SEPARATOR, ...items]));
}

/** A pause lets the current item finish, so these stay on offer during one. */
function stopItems({ loops }: Status, actions: TrayActions): Item[] {
  return loops.map((loop) => ({
    id: `stop ${loop.id}`,
    label: label(t('Stop {{loop}} Now', { loop: loop.title })),
    // Hidden rather than left out, so that a run's start and end need no new menu.
    visible: isRunning(loop),
    click: () => loop.current && actions.stop(loop.current.id),
  }));
}

function reviewItems(cards: readonly ReviewCard[], actions: TrayActions): Item[] {
  if (cards.length === 0) return [];
  return [
    {
      id: 'review',
      label: plural(cards.length, 'Review {{count}} Item…', 'Review {{count}} Items…'),
      click: () => actions.open({ screen: 'review' }),
    },
    ...cards.slice(0, LISTED_CARDS).map(({ id, title, item }) => ({
      id: `review ${id}`,
      // The menu bar is on show in every shared screen.
      label: label(item?.confidential ? item.reference : title),
      click: () => actions.open({ screen: 'review', id }),
    })),
  ];
}

function pauseItems({ paused }: Status, actions: TrayActions): Item[] {
  if (paused) return [{ id: 'resume', label: t('Resume All'), click: () => actions.resume({}) }];
  // Times are taken at the click, since the menu may have been built hours before.
  const nextMidnight = (): number => new Date(actions.now()).setHours(24, 0, 0, 0);
  return [
    { id: 'pause', label: t('Pause All'), click: () => actions.pause({}) },
    {
      id: 'pause hour',
      label: t('Pause for an Hour'),
      click: () => actions.pause({ until: instant(actions.now() + HOUR) }),
    },
    {
      id: 'pause day',
      label: t('Pause Until Tomorrow'),
      click: () => actions.pause({ until: instant(nextMidnight()) }),
    },
  ];
}

function loopItem(loop: LoopView, actions: TrayActions): Item {
  const run = {
    id: 'run',
    label: t('Run Now'),
    enabled: !isRunning(loop),
    click: () => actions.run(loop.id),
  };
  return {
    id: `loop ${loop.id}`,
    label: label(loop.paused ? t('{{loop}} (paused)', { loop: loop.title }) : botLine(loop)),
    submenu: [
      heading(loopLine(loop, actions.now())),
      SEPARATOR,
      ...(loop.bot ? [] : [run]),
      loop.paused
        ? { id: 'resume', label: t('Resume'), click: () => actions.resume({ loop: loop.id }) }
        : { id: 'pause', label: t('Pause'), click: () => actions.pause({ loop: loop.id }) },
      { id: 'show', label: t('Show in Loop X'), click: () => actions.open({ screen: 'loops', id: loop.id }) },
    ],
  };
}

function heading(text: string): Item {
  return { label: label(text), enabled: false };
}

/** Outside text as one short line. A lone `&` would be read as a shortcut's mark, and vanish. */
function label(text: string): string {
  return clippedLine(text, LABEL_LENGTH).replaceAll('&', '&&');
}
