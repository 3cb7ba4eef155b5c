import type { Menu, MenuItemConstructorOptions as Item } from 'electron';

/**
 * Returns a function that gives the menu for a template. Some versions of Electron never free a menu, so the
 * last one is reworded while it has the same items. An item's `id` says what it does, and so never changes.
 */
export function keepMenu(build: (items: Item[]) => Menu): (items: Item[]) => Menu {
  let kept: { menu: Menu; shape: string } | undefined;
  return (items) => {
    const shape = JSON.stringify(items, ['id', 'type', 'submenu']);
    if (shape === kept?.shape) reword(kept.menu, items);
    else kept = { menu: build(items), shape };
    return kept.menu;
  };
}

function reword(menu: Menu, items: readonly Item[]): void {
  for (const [index, shown] of menu.items.entries()) {
    const { label = '', enabled = true, visible = true, click, submenu } = items[index] ?? {};
    Object.assign(shown, { label, enabled, visible }, click && { click });
    if (shown.submenu && Array.isArray(submenu)) reword(shown.submenu, submenu);
  }
}
