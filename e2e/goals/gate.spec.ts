import { button, expect, goTo, shareDesk, test } from '../window/desk.ts';

const desk = shareDesk();

test('a gate is answered in Review, where what it grants stands apart from what the agent says', async () => {
  const { app, page, scratch } = desk;
  const settings = {
    objective: 'Sync the invoices',
    repo: scratch.env.TMPDIR,
    checks: ['true'],
    native: true,
  };
  await app.api('goal.add', { id: 'sync', settings });
  await app.api('goal.raiseGate', {
    id: 'sync',
    todo: 'objective',
    question: 'May I read the <b>invoice schema</b> from the vendor?',
    scope: { kind: 'host', host: 'api.example.com' },
  });
  await goTo(page, 'Review');
  await expect(page.getByText('Reach api.example.com', { exact: true })).toBeVisible();
  await page.getByLabel('Words for the later turns').fill('Read only');
  await button(page, 'Allow until revoked').click();
  await expect.poll(() => app.api('review.list', {})).toEqual([]);
  const { packet } = await app.api('goal.packet', { id: 'sync' });
  expect(packet).toMatch(/may reach: api\.example\.com[^]*Allow until revoked\. Read only/);
});
