import { Menu, Tray } from 'electron';
import type { ReviewCard } from '../../../core/api/review.ts';
import type { Status } from '../../../core/api/status.ts';
import { assetFile } from '../bundle.ts';
import { keepMenu } from './kept-menu.ts';
import { presenceOf, statusLine, type Presence } from './presence.ts';
import { trayMenu, type TrayActions } from './tray-menu.ts';

/** With a fixed id, macOS remembers where in the menu bar the owner dragged the icon. */
const TRAY_ID = '6f1d0c52-8a47-4b9e-b3d6-2c75e90a41f8';

/** The name's ending makes macOS tint the image to suit the menu bar, and it finds `@2x` by itself. */
function iconFor(presence: Presence): string {
  return assetFile('icons', 'tray', `${presence}Template.png`);
}

/** Returns the function that brings the icon and its menu up to date. */
export function createTray(actions: TrayActions): (status: Status, cards: readonly ReviewCard[]) => void {
  const tray = new Tray(iconFor('idle'), TRAY_ID);
  const menuFor = keepMenu((items) => Menu.buildFromTemplate(items));
  let shown = '';

  return (status, cards) => {
    const presence = presenceOf(status);
    const items = trayMenu(status, cards, actions);
    // Setting a menu disturbs one that is open, so only a change in its words or targets does it.
    const wanted = JSON.stringify([presence, items, status.loops.map(({ current }) => current?.id)]);
    if (wanted === shown || tray.isDestroyed()) return;
    shown = wanted;
    tray.setImage(iconFor(presence));
    tray.setToolTip(statusLine(status, actions.now()));
    tray.setContextMenu(menuFor(items));
  };
}
