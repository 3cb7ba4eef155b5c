import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONNECTORS } from '../../connectors/catalog.ts';

// The import rules keep connectors' code from loops. This keeps their names away too.

test('no loop reads the type of an account, or compares anything with a connector’s', () => {
  const type = `'(?:${CONNECTORS.map((connector) => connector.type).join('|')})'`;
  const branches = new RegExp(`\\bgrant\\.accounts\\b|\\btype [!=]== ${type}`);
  const sources = globSync('*/**/*.ts', { cwd: import.meta.dirname }).filter(
    (path) => !/\.test\.ts$|\/testing\//.test(path),
  );
  expect(sources).toContain('issues/loop.ts');
  const read = (path) => readFileSync(join(import.meta.dirname, path), 'utf8');
  expect(sources.filter((path) => branches.test(read(path)))).toEqual([]);
});
