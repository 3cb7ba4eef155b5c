import { z } from 'zod';
import { Reference } from '../basics.ts';
import { Language } from '../i18n/index.ts';
import { Preferences } from '../preferences.ts';
import { Problem } from '../problem.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';

export const Screen = z.enum(['today', 'review', 'loops', 'goals', 'activity', 'connectors', 'settings']);
export type Screen = z.infer<typeof Screen>;

/** A screen, and the card, loop, goal, run or account to select on it. */
export const Place = z.object({ screen: Screen, id: Reference.optional() });
export type Place = z.infer<typeof Place>;

export const AppInfo = z.object({
  version: z.string(),
  platform: z.string(),
  dataFolder: z.string(),
  /** What `preferences.language` comes to on this system. */
  language: Language,
  preferences: Preferences,
  /** Preferences that the system did not carry out, with the fix. */
  problems: z.partialRecord(Preferences.keyof(), Problem),
  /** Where the `loopx` command is installed, if it is. */
  commandPath: z.string().optional(),
});
export type AppInfo = z.infer<typeof AppInfo>;

/** The calls that need the desktop, which the shell serves. */
export const appCalls = {
  'app.info': method(Nothing, AppInfo),
  'app.configure': method(Preferences.partial(), AppInfo),
  'app.open': method(z.object({ place: Place.optional() }), Done),
  'app.quit': method(Nothing, Done),
  /** In the system's browser, and only http(s). */
  'app.openLink': method(z.object({ url: z.url({ protocol: /^https?$/ }).max(100_000) }), Done),
  'app.chooseFolder': method(Nothing, z.string().optional()),
  /** `advice` says what to do when the folder is not on PATH. */
  'app.installCommand': method(Nothing, z.object({ path: z.string(), advice: z.string().optional() })),
  /** A sign-in link for the browser tab that works once. */
  'app.browserLink': method(Nothing, z.object({ url: z.string() })),
};
