import { readlinkSync } from 'node:fs';

/**
 * Returns a function that gives the system's time zone now. V8 reads it only as the process starts,
 * and a laptop travels, so the system's own link is read each time. A `TZ` set at launch stands.
 */
export function followTimeZone(link: string): () => string {
  const isFixed = Boolean(process.env.TZ);
  const inV8 = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;
  let target = targetOf(link);
  let current = inV8();

  return () => {
    const latest = isFixed ? target : targetOf(link);
    // Asking V8 is slow, and this is called for each loop at each look.
    if (latest === target) return current;
    target = latest;
    const zone = zoneIn(target);
    // Node passes this on to V8, so the tray's times and "tomorrow" move as well.
    if (zone) process.env.TZ = zone;
    return (current = inV8());
  };
}

function targetOf(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return '';
  }
}

function zoneIn(target: string): string | undefined {
  try {
    const [, timeZone] = target.split(/zoneinfo[^/]*\//);
    return timeZone && new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    // A zone that this V8 does not know: the zone stays as it was.
    return undefined;
  }
}
