import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Capability } from '../../../core/capabilities/names.ts';
import { CONNECTORS } from '../../catalog.ts';

const suites = import.meta.glob(['./*.ts', '!./*.test.ts']);
const root = join(import.meta.dirname, '../..');
const testFiles = globSync('**/*.test.ts', { cwd: root }).map((file) =>
  readFileSync(join(root, file), 'utf8'),
);

/** The suite of `issues` is `describeIssues`, in `issues.ts`. */
const suiteOf = (capability) => `describe${capability[0].toUpperCase()}${capability.slice(1)}`;

/** Only a call at a file's top level counts, since no condition or skipped block can hold that back. */
function isRun(type, capability, sources): boolean {
  const call = new RegExp(`^${suiteOf(capability)}\\(\\s*'${type}',`, 'm');
  return sources.some(
    (source) =>
      source.includes(`/contracts/${capability}.ts'`) && call.test(source.replace(/^\/\*[^]*?\*\//gm, '')),
  );
}

test.each(Capability.options)('%s has a contract suite', async (capability) => {
  expect(await suites[`./${capability}.ts`]?.()).toHaveProperty(suiteOf(capability));
});

test('every connector is run through the suite of each capability that it declares', () => {
  const missing = CONNECTORS.flatMap(({ type, capabilities }) =>
    capabilities
      .filter((capability) => !isRun(type, capability, testFiles))
      .map((capability) => `No test file calls ${suiteOf(capability)}('${type}', …) at its top level.`),
  );
  expect(missing).toEqual([]);
});

test('a call that is commented out, conditional, for another type or of another suite does not count', () => {
  const imported = "import { describeCi } from '../testing/contracts/ci.ts';\n";
  const call = "describeCi('forge', start);";
  expect(isRun('forge', 'ci', [imported + call])).toBe(true);
  const others = [
    `// ${call}`,
    `/*\n${call}\n*/`,
    `if (slow)\n  ${call}`,
    call.replace('forge', 'forge-2'),
    call.replace('Ci', 'Code'),
  ];
  expect(isRun('forge', 'ci', [call, ...others.map((text) => imported + text)])).toBe(false);
});
