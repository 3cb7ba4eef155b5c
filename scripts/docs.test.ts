import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const read = (path) => readFileSync(join(root, path), 'utf8');
const pages = ['README.md', ...globSync('docs/**/*.md', { cwd: root })];

test('every test that the guarantees cite exists', () => {
  const cited = [...read('docs/reference/guarantees.md').matchAll(/`([\w./-]+\.ts)`: “(.+?)”/g)];
  expect(cited.length).toBeGreaterThan(20);
  const missing = cited.filter(
    ([, file, name]) => !existsSync(join(root, file)) || !read(file).includes(name),
  );
  expect(missing.map(([citation]) => citation)).toEqual([]);
});

const proseOf = (page) => read(page).replace(/```[^]*?```/g, '');
const linksOn = (page) =>
  Array.from(proseOf(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g), ([, path, anchor]) => ({
    page,
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));
const anchorsOn = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading that it has', () => {
  const broken = pages
    .flatMap(linksOn)
    .filter(
      ({ path, anchor }) => !existsSync(join(root, path)) || (anchor && !anchorsOn(path).includes(anchor)),
    );
  expect(broken).toEqual([]);
});

test('the README links to each page of the manual, and those to each page of the reference', () => {
  const manual = globSync('docs/*.md', { cwd: root });
  const unlinked = (wanted, from) =>
    wanted.filter((page) => !from.flatMap(linksOn).some(({ path }) => path === page));
  expect(unlinked(manual, ['README.md'])).toEqual([]);
  expect(unlinked(pages.slice(1), ['README.md', ...manual])).toEqual([]);
});
