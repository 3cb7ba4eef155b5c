import { z } from 'zod';

// Zod tries `eval` as it builds a schema, which the CSP refuses. So this is imported before any schema.
z.config({ jitless: true });
