import { expect, test, vi } from 'vitest';
import { HOUR, instant } from '../../../core/basics.ts';
import { fail } from '../../../core/problem.ts';
import { inboxScript } from '../../../e2e/inbox/script.ts';
import './loop.ts';
import { openOffice } from './testing/office.ts';

vi.mock('../../agents/index.ts', () => ({ askAgent: vi.fn() }));

test('a VIP’s mail is told of at the next slot while the agent is at its limit, and only once', async () => {
  const office = await openOffice({ schedule: '0 * * * *', settings: { vip: ['lead@example.org'] } });
  const { app, box } = office;
  const told = () =>
    app.notices.filter(({ title }) => title.startsWith('Urgent mail')).map(({ body }) => body);
  const retryAt = instant(app.clock.now() + 3.5 * HOUR);
  await office.run();
  office.script = () => fail('usage-limit', 'The limit is reached.', { agent: 'claude', retryAt });

  box.receive();
  box.receive({ from: 'lead@example.org', subject: 'First' });
  await app.pass(1.5 * HOUR);
  expect(told()).toEqual(['First']);
  box.receive({ from: 'lead@example.org', subject: 'Second' });
  await app.pass(1.9 * HOUR);
  expect(told()).toEqual(['First', 'Second']);
  expect(office.asked).toHaveLength(1);
  expect((await app.api('status', {})).alerts).toMatchObject([{ problem: { kind: 'usage-limit' } }]);

  office.script = inboxScript;
  await app.pass(HOUR);
  expect(box.messages.map(({ labels }) => labels)).toEqual([['Loop/FYI'], ['Loop/Urgent'], ['Loop/Urgent']]);
  expect(box.drafts).toHaveLength(2);
  expect(told()).toHaveLength(2);
});
