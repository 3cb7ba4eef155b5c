import type { Place } from '../../../core/api/app.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Problem } from '../../../core/problem.ts';
import { startOf } from '../../../core/text/bytes.ts';
import type { Platform } from '../../platform.ts';

/** The part of Electron's `Notification` that is used. Only Electron 42 and later tell of `failed`. */
export interface Banner {
  on(event: 'click' | 'show' | 'failed', listener: () => void): unknown;
  show(): void;
}

export interface Notifier {
  readonly notify: Platform['notify'];
  /** Set while the system turns notifications away. */
  problem(): Problem | undefined;
}

/** A banner that has been garbage-collected no longer hears its click, so the newest are held. */
const HELD_BANNERS = 100;
/** macOS cuts text at 256 bytes, wherever that falls. */
const TEXT_BYTES = 250;

export function createNotifier(desktop: {
  /** Undefined where the system shows none. */
  createBanner(text: { title: string; body: string }): Banner | undefined;
  open(place: Place): void;
  onProblemChange(): void;
}): Notifier {
  let held: Banner[] = [];
  let refused = false;

  function setRefused(value: boolean): void {
    if (refused === value) return;
    refused = value;
    desktop.onProblemChange();
  }

  return {
    notify({ title, body, place }) {
      const banner = desktop.createBanner({ title: fit(title), body: fit(body) });
      if (!banner) return;
      held = [...held, banner].slice(-HELD_BANNERS);
      banner.on('click', () => desktop.open(place));
      banner.on('show', () => setRefused(false));
      banner.on('failed', () => setRefused(true));
      banner.show();
    },
    problem: () =>
      refused
        ? {
            kind: 'forbidden',
            message: t('The system did not show the last notification.'),
            fix: t('Allow Loop X in System Settings > Notifications.'),
          }
        : undefined,
  };
}

function fit(text: string): string {
  const start = startOf(text, TEXT_BYTES);
  return start === text ? text : `${start}…`;
}
