import { expect, test, vi } from 'vitest';
import { MINUTE } from '../../../core/basics.ts';
import { openOffice } from '../inbox/testing/office.ts';
import { calendarWith, meeting, person } from './testing/office.ts';

test('mail from a sender whom the inbox loop excludes reaches neither the model nor the brief', async () => {
  const office = await openOffice({ settings: { exclude: ['law.example'] } });
  const { app, box, boxes } = office;
  box.receive({ from: 'counsel@law.example', cc: [person('teammate')], subject: 'SECRET terms' });
  box.receive({ from: 'list@example.org', replyTo: ['counsel@law.example'], subject: 'SECRET list' });
  box.receive({ from: 'teammate@example.com', subject: 'Budget' });
  box.mail.withPeople = vi.fn(async () => box.messages);
  const attendees = [person('counsel', { address: 'counsel@law.example' })];
  boxes.days = calendarWith([meeting({ at: Date.now() + 20 * MINUTE, attendees })]);
  office.script = () => ({ answer: { summary: 'A summary.', points: [], followUps: [] } });

  await app.api('account.add', {
    id: 'days',
    type: 'ics',
    settings: {},
    secret: 'https://example.com/a.ics',
  });
  const loop = { id: 'briefs', kind: 'meeting-prep', use: ['days', 'work'], schedule: '0 0 29 2 *' };
  await app.api('loop.add', loop);
  const { items } = await app.run('briefs');

  expect(box.mail.withPeople.mock.lastCall[0]).toEqual(['teammate@example.com']);
  for (const text of [office.asked[0].prompt, JSON.stringify(items[0].briefing)]) {
    expect(text).toContain('Budget');
    expect(text).not.toContain('SECRET');
  }
});
