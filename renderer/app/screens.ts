import { Activity, Inbox, Plug, Repeat, Settings, Sun, Target, type LucideIcon } from 'lucide-react';
import type { Screen } from '../../core/api/app.ts';
import { phrase } from '../../core/i18n/index.ts';

export const SCREENS: Record<Screen, { label: string; icon: LucideIcon; keys: string }> = {
  today: { label: phrase('Today'), icon: Sun, keys: 'mod+1' },
  review: { label: phrase('Review'), icon: Inbox, keys: 'mod+2' },
  loops: { label: phrase('Loops'), icon: Repeat, keys: 'mod+3' },
  goals: { label: phrase('Goals'), icon: Target, keys: 'mod+4' },
  activity: { label: phrase('Activity'), icon: Activity, keys: 'mod+5' },
  connectors: { label: phrase('Connectors'), icon: Plug, keys: 'mod+6' },
  settings: { label: phrase('Settings'), icon: Settings, keys: 'mod+,' },
};
