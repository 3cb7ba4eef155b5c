import { loopx } from '../../../cli/testing/terminal.ts';
import { apiCalls } from '../../../core/api/index.ts';
import { LoopConfig } from '../../../core/loop-config.ts';
import { Preferences } from '../../../core/preferences.ts';

/** A command with its flags and subcommands, as its help lists them. */
async function commandsIn(words = []) {
  const { stdout } = await loopx([...words, '--help']);
  const own = stdout.replace(/^Global Options:\n(?: .*\n)+/m, '');
  const listed = (pattern) => Array.from(own.matchAll(pattern), ([, name]) => name);
  const path = ['loopx', ...words].join(' ');
  const flags = listed(/^ {2}(?:-\w, )?(--(?!help\b)[\w-]+)/gm);
  const names = [path, ...flags.map((flag) => `${path} ${flag}`)];
  if (!/^Usage:.*\[command\]/.test(stdout)) return names;
  for (const name of listed(/^ {2}(?!help\b|loopx\b)([a-z][\w-]*)/gm))
    names.push(...(await commandsIn([...words, name])));
  return names;
}

function fieldsIn(fields, path) {
  return fields.flatMap(({ key, fields: inner = [] }) => [
    `${path}.${key}`,
    ...fieldsIn(inner, `${path}.${key}`),
  ]);
}

/** Every name that a script or a saved file may rely on. */
export async function namesOffered({ api }) {
  const [kinds, types] = [await api('loop.kinds', {}), await api('account.types', {})];
  return [
    ...(await commandsIn()),
    ...Object.keys(apiCalls).map((name) => `api ${name}`),
    ...Object.keys(LoopConfig.shape).map((key) => `loops.json ${key}`),
    ...Object.keys(Preferences.shape).map((key) => `preference ${key}`),
    ...kinds.flatMap(({ kind, fields }) => [`loop ${kind}`, ...fieldsIn(fields, `loop ${kind}`)]),
    ...types.flatMap(({ type, fields }) => [`account ${type}`, ...fieldsIn(fields, `account ${type}`)]),
  ].toSorted((a, b) => a.localeCompare(b, 'en'));
}
