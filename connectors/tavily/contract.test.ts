import { startTavily } from '../../e2e/stand-ins/tavily.ts';
import { describeSearch } from '../testing/contracts/search.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

describeSearch('tavily', async (hits) => {
  const tavily = await stopAfterTest(startTavily(() => hits));
  return {
    open: (effects) => openAccount('tavily', { url: tavily.origin }, tavily.key, { effects }),
    breakDown: () => tavily.fault({ kind: 'bad-gateway', times: Infinity }),
  };
});
