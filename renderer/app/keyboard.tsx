import { flushSync } from 'react-dom';
import { Screen } from '../../core/api/app.ts';
import type { ApiEvent } from '../../core/api/index.ts';
import { useActivity } from '../activity/store.ts';
import { attempt } from '../components/toasts.tsx';
import { showGoalEditor } from '../goals/goal-editor.tsx';
import { showLoopGallery } from '../loops/loop-gallery.tsx';
import { offeredCommands } from './commands.ts';
import { isOverlayOpen, isTyping, keysOf } from './keys.ts';
import { go, goBack } from './navigation.ts';
import { showPalette } from './palette.tsx';
import { SCREENS } from './screens.ts';

const MENU = {
  palette: showPalette,
  new: showLoopGallery,
  'new-goal': () => showGoalEditor(),
  find: () => {
    flushSync(() => {
      go({ screen: 'activity' });
      useActivity.setState({ view: 'runs' });
    });
    document.querySelector<HTMLElement>('input[type=search]')?.focus();
  },
};

/** The app menu's keys. A browser tab has no such menu, and a key handled here never reaches it. */
const EVERYWHERE = new Map<string, () => void>([
  ['mod+k', MENU.palette],
  ['mod+n', MENU.new],
  ['mod+shift+n', MENU['new-goal']],
  ['mod+f', MENU.find],
  ...Screen.options.map((screen) => [SCREENS[screen].keys, () => go({ screen })] as const),
]);

export function handleEvent(event: ApiEvent): void {
  if (event.type === 'navigate') go(event.place);
  if (event.type === 'menu' && !isOverlayOpen()) MENU[event.command]();
}

export function handleKey(event: KeyboardEvent): void {
  // A key that is held down must not approve one card after another.
  if (event.defaultPrevented || event.repeat || isOverlayOpen()) return;
  const keys = keysOf(event);
  const action = EVERYWHERE.get(keys) ?? (isTyping(event) ? undefined : onScreen(keys));
  if (!action) return;
  event.preventDefault();
  void attempt(action);
}

/** A button or a row that has the focus would take any Enter as a press of its own, so this one goes first. */
export function handleKeyFirst(event: KeyboardEvent): void {
  const keys = keysOf(event);
  if (keys !== 'mod+enter' || isTyping(event) || isOverlayOpen() || !onScreen(keys)) return;
  handleKey(event);
  event.preventDefault();
  event.stopPropagation();
}

function onScreen(keys: string): (() => unknown) | undefined {
  return keys === 'escape' ? stepBack : offeredCommands().find((command) => command.keys === keys)?.run;
}

/** From a detail to its list, and from there to the screen before. */
function stepBack(): void {
  if (document.activeElement?.closest('.detail'))
    document.querySelector<HTMLElement>('.select-list')?.focus();
  else goBack();
}
