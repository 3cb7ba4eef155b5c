// Finds canaries by decoding what it reads. The product masks by encoding what it knows, so the two
// share no code and no blind spot.
import { readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { unzipSync } from 'node:zlib';
import { execa } from 'execa';

/** By name. Each value is ASCII. */
export type Canaries = Readonly<Record<string, string>>;
export type Place = readonly [name: string, content: string | Buffer];

const character = (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));

/** The text, and what it says once percent signs, backslashes and UTF-16's zero bytes are read. */
function unescaped(text: string): string[] {
  const read = text
    .replaceAll('\0', '')
    .replace(/%([\da-f]{2})/gi, character)
    .replace(/\\+u([\da-f]{4})/gi, character)
    .replace(/\\+(?=["/])/g, '');
  return read === text ? [text] : [text, read];
}

/** A run of base64 or hex may have begun anywhere, so it is read from each offset. */
function decoded(text: string): string[] {
  const read = (runs: RegExp, offsets: number[], encoding: BufferEncoding) =>
    (text.match(runs) ?? []).flatMap((run) =>
      offsets.map((offset) => Buffer.from(run.slice(offset), encoding).toString('latin1')),
    );
  return [...read(/[\w+/-]{20,}/g, [0, 1, 2, 3], 'base64'), ...read(/[\da-f]{30,}/gi, [0, 1], 'hex')];
}

/** One line for each canary in each place. */
export function leaks(canaries: Canaries, places: readonly Place[]): string[] {
  return places.flatMap(([place, content]) => {
    const plain = unescaped(Buffer.from(content).toString('latin1'));
    const all = [...plain, ...decoded(plain.at(-1) ?? '')].join('\n');
    return Object.entries(canaries).flatMap(([name, value]) =>
      all.includes(value) ? [`${name} in ${place}`] : [],
    );
  });
}

/** Every name, link and file below a folder. Git's loose objects and gzip files are unpacked. */
export async function filesIn(folder: string): Promise<Place[]> {
  const places: Place[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(unlessGone([]))) {
    const path = join(folder, entry.name);
    places.push([`the name of ${path}`, entry.name]);
    if (entry.isDirectory()) places.push(...(await filesIn(path)));
    if (entry.isSymbolicLink()) places.push([path, await readlink(path).catch(unlessGone(''))]);
    if (entry.isFile()) places.push([path, unpacked(await readFile(path).catch(unlessGone(Buffer.of())))]);
  }
  return places;
}

/** The app goes on working while its files are read. */
function unlessGone<Nothing>(nothing: Nothing) {
  return (error): Nothing => {
    if (error.code === 'ENOENT') return nothing;
    throw error;
  };
}

function unpacked(bytes: Buffer): Buffer {
  try {
    return unzipSync(bytes);
  } catch {
    return bytes;
  }
}

/** The argument lists of one process and of all below it, as `ps` shows them to anybody. */
export async function argumentsBelow(pid: number): Promise<string[]> {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args=']);
  const rows = [...stdout.matchAll(/^\s*(\d+)\s+(\d+) (.*)$/gm)];
  const below = (own: string): string[] =>
    rows.flatMap(([, id, parent, args]) => [
      ...(id === own ? [args] : []),
      ...(parent === own ? below(id) : []),
    ]);
  return below(String(pid));
}
