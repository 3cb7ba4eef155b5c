import { expect, test } from 'vitest';
import { checkFiles } from './check-files.ts';

const FILES = {
  'package.json': JSON.stringify({
    scripts: {
      pretest: 'node gen.js',
      test: 'npm run inner && run-s lint:*',
      inner: 'cross-env A=1 bash ./qa/go.sh',
      'lint:a': './lint.py src',
      start: 'node src/app.js',
    },
  }),
  'gen.js': "require('./src/app.js'); require('./assert-all');",
  'assert-all.js': '',
  'lint.py': 'from tools.rules import all_rules\nimport app',
  'tools/rules.py': '',
  'qa/go.sh': '#!/bin/sh\n# see notes.txt\n. "$(dirname "$0")/lib.sh"\nsh go.sh',
  'qa/lib.sh': '',
  Makefile: 'all:\n\t@sh qa/lib.sh',
  link: 'qa/lib.sh',
  'my check.sh': '',
  'src/app.js': '',
  'test/a.test.js': "require('./helper.js'); require('../src/app.js');",
  'test/helper.js': '',
  'expected.txt': '',
  'notes.txt': '',
};

test.each([
  ['npm test', ['assert-all.js', 'gen.js', 'lint.py', 'qa/go.sh', 'qa/lib.sh', 'tools/rules.py']],
  ['cd qa && timeout 5 ./go.sh', ['qa/go.sh', 'qa/lib.sh']],
  ['bash -ec "sh qa/lib.sh"', ['qa/lib.sh']],
  ['test "$(sh qa/lib.sh)" = ok', ['qa/lib.sh']],
  ['sh < qa/lib.sh', ['qa/lib.sh']],
  ['cat qa/lib.sh | sh', ['qa/lib.sh']],
  ['sh "my check.sh" notes.txt', ['my check.sh']],
  ['make', ['Makefile', 'qa/lib.sh']],
  ['sh link', ['link', 'qa/lib.sh']],
  ['python3 -m lint', ['lint.py', 'tools/rules.py']],
  ['node -r ./assert-all gen notes.txt', ['assert-all.js', 'gen.js']],
  ['node --test test/a.test.js', ['test/a.test.js', 'test/helper.js']],
  ['diff notes.txt expected.txt', ['expected.txt']],
  ['grep -q done notes.txt', []],
  ['sh verify.sh', ['verify.sh']],
  ['test -f verify.sh && sh hello.sh', []],
  [`node -e "process.exit(require('./src/app.js').ok ? 0 : 1)"`, []],
  ['node --test test/*.test.js', []],
])('the files behind %s', async (command, expected) => {
  const found = await checkFiles([command], {
    paths: Object.keys(FILES),
    added: ['verify.sh', 'hello.sh'],
    read: async (path) => FILES[path],
  });
  expect([...found].toSorted()).toEqual(expected);
});
