import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';
import type { Screen } from '../../../core/api/app.ts';
import type { ApiEvent } from '../../../core/api/index.ts';
import { t } from '../../../core/i18n/index.ts';

export const SEPARATOR: Item = { type: 'separator' };

export interface AppMenuActions {
  /** Opens the window if it is closed, and hands it the event. */
  send(event: ApiEvent): void;
  open(): void;
  showDataFolder(): void;
  quit(): void;
}

/** Every role gets a label, because Electron's own are English in any language. */
export function appMenu(actions: AppMenuActions, system: { isMac: boolean; isPackaged: boolean }): Item[] {
  const onMac = (...items: Item[]): Item[] => (system.isMac ? items : []);
  const go = (label: string, key: string, screen: Screen): Item => ({
    label,
    accelerator: `CmdOrCtrl+${key}`,
    click: () => actions.send({ type: 'navigate', place: { screen } }),
  });
  const command = (label: string, key: string, name: 'palette' | 'new' | 'new-goal' | 'find'): Item => ({
    label,
    accelerator: `CmdOrCtrl+${key}`,
    click: () => actions.send({ type: 'menu', command: name }),
  });
  const developer: Item[] = [
    SEPARATOR,
    { role: 'reload', label: t('Reload') },
    { role: 'toggleDevTools', label: t('Developer Tools') },
  ];

  return [
    {
      label: 'Loop X',
      submenu: [
        { role: 'about', label: t('About Loop X') },
        SEPARATOR,
        go(t('Settings…'), ',', 'settings'),
        SEPARATOR,
        ...onMac(
          { role: 'services', label: t('Services') },
          SEPARATOR,
          { role: 'hide', label: t('Hide Loop X') },
          { role: 'hideOthers', label: t('Hide Others') },
          { role: 'unhide', label: t('Show All') },
          SEPARATOR,
        ),
        { label: t('Quit Loop X'), accelerator: 'CmdOrCtrl+Q', click: () => actions.quit() },
      ],
    },
    {
      label: t('File'),
      submenu: [
        command(t('New Loop…'), 'N', 'new'),
        command(t('New Goal…'), 'Shift+N', 'new-goal'),
        SEPARATOR,
        { role: 'close', label: t('Close Window') },
      ],
    },
    {
      label: t('Edit'),
      submenu: [
        { role: 'undo', label: t('Undo') },
        { role: 'redo', label: t('Redo') },
        SEPARATOR,
        ...clipboardItems(),
        SEPARATOR,
        command(t('Find…'), 'F', 'find'),
      ],
    },
    {
      label: t('View'),
      submenu: [
        command(t('Commands…'), 'K', 'palette'),
        SEPARATOR,
        go(t('Today'), '1', 'today'),
        go(t('Review'), '2', 'review'),
        go(t('Loops'), '3', 'loops'),
        go(t('Goals'), '4', 'goals'),
        go(t('Activity'), '5', 'activity'),
        go(t('Connectors'), '6', 'connectors'),
        SEPARATOR,
        { role: 'resetZoom', label: t('Actual Size') },
        { role: 'zoomIn', label: t('Zoom In') },
        { role: 'zoomOut', label: t('Zoom Out') },
        SEPARATOR,
        { role: 'togglefullscreen', label: t('Toggle Full Screen') },
        ...(system.isPackaged ? [] : developer),
      ],
    },
    {
      role: 'window',
      label: t('Window'),
      submenu: [
        { role: 'minimize', label: t('Minimize') },
        ...onMac({ role: 'zoom', label: t('Zoom') }),
        SEPARATOR,
        { label: t('Open Loop X'), click: () => actions.open() },
        ...onMac(SEPARATOR, { role: 'front', label: t('Bring All to Front') }),
      ],
    },
    {
      role: 'help',
      label: t('Help'),
      submenu: [{ label: t('Show Data Folder'), click: () => actions.showDataFolder() }],
    },
  ];
}

/** What a right click offers in a field or on selected text. Elsewhere, nothing. */
export function textMenu(
  target: Pick<ContextMenuParams, 'isEditable' | 'selectionText' | 'dictionarySuggestions'>,
  correct: (word: string) => void,
): Item[] {
  if (!target.isEditable) return target.selectionText ? [{ role: 'copy', label: t('Copy') }] : [];
  const spellings = target.dictionarySuggestions.map((word) => ({ label: word, click: () => correct(word) }));
  return [...spellings, ...(spellings.length > 0 ? [SEPARATOR] : []), ...clipboardItems()];
}

function clipboardItems(): Item[] {
  return [
    { role: 'cut', label: t('Cut') },
    { role: 'copy', label: t('Copy') },
    { role: 'paste', label: t('Paste') },
    { role: 'selectAll', label: t('Select All') },
  ];
}
