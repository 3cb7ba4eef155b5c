import { describe, expect, test } from 'vitest';
import type { World } from './world.ts';

export interface RegistryWorld extends World {
  /** The path, below the registry's address, of a package that only a valid token can read. */
  readonly privatePackage: string;
}

/** What every package registry promises. */
export function describeRegistry(type: string, start: () => Promise<RegistryWorld>): void {
  describe(`registry on ${type}`, () => {
    test('hands out a token that opens the registry, for a variable that a shell can hold', async () => {
      const world = await start();
      const { url, variable, token } = await (await world.open([])).registry();
      const status = async (headers) => (await fetch(`${url}/${world.privatePackage}`, { headers })).status;
      expect([await status({}), await status({ authorization: `Bearer ${token}` })]).toEqual([401, 200]);
      expect(variable).toMatch(/^[A-Za-z_]\w*$/);
    });

    test('nothing else that it says holds the token', async () => {
      const connection = await (await start()).open([]);
      const { token, url } = await connection.registry();
      expect(JSON.stringify([url, await connection.test(), await connection.peek({})])).not.toContain(token);
    });
  });
}
