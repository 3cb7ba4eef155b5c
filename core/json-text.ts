import { z } from 'zod';

/** A form's field that holds JSON, so that a route's schema can look inside it. */
export const JsonText = z.string().transform((text): unknown => JSON.parse(text));

/** Undefined for a text that is not JSON. An editor's byte order mark is passed over. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}
