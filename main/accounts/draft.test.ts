import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine.ts';

const OPML = '<opml version="2.0"><body><outline xmlUrl="https://example.com/b.xml"/></body></opml>';

test('pasted OPML is stored as its addresses, and one that is cut short is refused at its field', async () => {
  const app = await testEngine();
  const save = (call, urls) => app.api(call, { id: 'news', type: 'rss', settings: { urls } });
  const settings = { urls: ['https://example.com/a.xml', 'https://example.com/b.xml'] };

  expect(await save('account.add', `example.com/a.xml\n${OPML}`)).toMatchObject({ settings });
  await expect(save('account.update', ['example.com/a.xml', OPML.slice(0, -9)])).rejects.toMatchObject({
    problem: { path: 'settings.urls', message: expect.stringContaining('line 2 is cut short') },
  });
  expect(await app.api('account.list', {})).toMatchObject([{ settings }]);
});
