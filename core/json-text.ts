import { z } from 'zod';

/** A form's field that holds JSON, so that a route's schema can look inside it. */
export const JsonText = z.string().transform((text): unknown => JSON.parse(text));
