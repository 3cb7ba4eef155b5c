import { startNpmRegistry } from '../../e2e/stand-ins/npm-registry.ts';
import { describeRegistry } from '../testing/contracts/registry.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

describeRegistry('registry', async () => {
  const registry = await stopAfterTest(startNpmRegistry());
  await registry.publish('shared-code', 'export {};');
  return {
    privatePackage: 'shared-code',
    open: (effects) => openAccount('registry', { url: registry.url }, registry.token, { effects }),
  };
});
