import type { z } from 'zod';
import { Settings } from '../../core/basics.ts';

type Schema = z.core.$ZodType;
type Check = Partial<{
  check: string;
  format: string;
  pattern: RegExp;
  abort: boolean;
  params: { most?: number };
}>;

/**
 * The places in a schema that take a text, a list or a map of any size. A kind of schema that is not known
 * here counts as one. `Settings` passes, because a manifest's own schema parses it next.
 */
export function unbounded(schema: Schema, at = '', above: readonly Schema[] = []): string[] {
  if (schema === Settings) return [];
  if (above.includes(schema)) return [`${at} nests without end`];
  const below = (inner: Schema, step = ''): string[] => unbounded(inner, at + step, [...above, schema]);
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const checks: Check[] = (def.checks ?? []).map((check) => check._zod.def);
  const own = checks.some(isBound) ? [] : [`${at} has no limit`];
  if ('innerType' in def) return below(def.innerType);
  switch (def.type) {
    case 'string':
      return readsPastItsLimit(checks) ? [`${at} is still searched when it is too long`] : own;
    case 'array':
      return [...own, ...below(def.element, '[]')];
    case 'record':
      return [...own, ...below(def.keyType, '{name}'), ...below(def.valueType, '{value}')];
    case 'object': {
      const isOpen = def.catchall && def.catchall._zod.def.type !== 'never';
      const inner = Object.entries(def.shape).flatMap(([key, value]) => below(value, `.${key}`));
      return isOpen ? [...own, ...inner] : inner;
    }
    case 'union':
      return def.options.flatMap((option) => below(option));
    case 'pipe':
      return below(def.in._zod.def.type === 'transform' ? def.out : def.in);
    default:
      return ['number', 'boolean', 'enum', 'literal'].includes(def.type) ? [] : own;
  }
}

function isBound({ check, format, pattern, params }: Check): boolean {
  if (check === 'max_length' || params?.most !== undefined) return true;
  const outline = pattern?.source.replace(/\[[^\]]*\]/g, 'x') ?? '';
  return format === 'regex' && /^\^.*\$$/.test(outline) && !/[*+]|,\}/.test(outline);
}

/** Zod goes on to a text's next check after one has failed, unless that one says `abort`. */
function readsPastItsLimit(checks: readonly Check[]): boolean {
  const stop = checks.findIndex(({ check, abort }) => check === 'max_length' && abort);
  const reached = stop < 0 ? checks : checks.slice(0, stop);
  return reached.some((one) => (one.check === 'custom' || one.format === 'regex') && !isBound(one));
}
