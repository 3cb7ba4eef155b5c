import { expect, test } from 'vitest';
import { fail } from '../../core/problem.ts';
import { readLinkedPages } from './linked-pages.ts';

async function read(accounts, links) {
  const events = [];
  const job = {
    signal: new AbortController().signal,
    grant: { accounts: Object.keys(accounts).map((id) => ({ id, type: 'notion' })) },
    capability: async (id) => ({ pageAt: accounts[id] }),
  };
  const desk = { record: (event) => events.push(event) };
  return { events, ...(await readLinkedPages({ job, loop: { use: Object.keys(accounts) } }, desk, links)) };
}

const page = (url, text = 'Text') => ({ title: 'Title', url, text, isCut: false });

test('a page that no account can read is named, and stops nothing', async () => {
  const { pages, gaps, events } = await read(
    {
      home: async (url) => (url === 'elsewhere' ? undefined : fail('not-found', 'Not shared.')),
      work: async (url) => (url === 'plan' ? page(url) : undefined),
    },
    ['hidden', 'elsewhere', 'plan'],
  );
  expect(pages).toEqual([page('plan')]);
  expect(gaps).toMatchObject([{ source: 'hidden' }]);
  expect(events).toEqual([
    { type: 'withheld', what: 'hidden', why: 'Not shared.' },
    { type: 'read', account: 'work', what: 'plan' },
  ]);
});

test('pages are limited in number and size, and the receipt says so', async () => {
  const { pages, events } = await read(
    { work: async (url) => page(url, 'x'.repeat(50_000)) },
    'abcdefg'.split(''),
  );
  expect(pages.map(({ text, isCut }) => [text.length, isCut])).toEqual(Array(5).fill([20_000, true]));
  expect(events.at(-1)).toMatchObject({ type: 'withheld', why: expect.stringContaining('5') });
});
