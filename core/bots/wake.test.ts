import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, instant, MINUTE } from '../basics.ts';
import { seeded } from '../testing/seeded.ts';
import { pairingCodeIn, parseCommand } from './commands.ts';
import { reachIn } from './seat.ts';
import { BotSettings } from './settings.ts';
import { fitReply } from './speech.ts';
import { decideWake } from './wake.ts';

const NOW = Date.parse('2027-01-04T09:00:00Z');
const OWNER = { id: 'U1', name: 'owner', kind: 'person' };
const TEAMMATE = { id: 'U2', name: 'teammate', kind: 'person' };
const channel = (id, level) => ({ id, name: id, workspace: 'T1', level, admittedAt: instant(0) });
const SEAT = {
  owner: { ...OWNER, channel: 'D1', pairedAt: instant(0) },
  channels: [channel('C1', 'mentions'), channel('ALL', 'all'), channel('MUTE', 'nothing')],
  lastUsedAt: instant(NOW),
};

function decide({ seat = {}, teammates = true, isAwaited = false, spent = {}, ...message }) {
  return decideWake({
    now: NOW,
    seat: { ...SEAT, ...seat },
    settings: BotSettings.parse({ teammates }),
    isAwaited,
    spent: { hour: 0, day: 0, ...spent },
    message: {
      workspace: 'T1',
      channel: 'C1',
      isDirect: false,
      sender: TEAMMATE,
      mentionsBot: true,
      at: instant(NOW),
      ...message,
    },
  });
}

const asleep = { lastUsedAt: instant(NOW - 7 * DAY) };

test.each([
  ['a mention', {}, 'wake'],
  ['before pairing', { seat: { owner: undefined } }, 'binding'],
  ['another workspace', { workspace: 'T2' }, 'binding'],
  ['a channel that is not admitted', { channel: 'C9', sender: OWNER }, 'channel'],
  [
    'the owner’s direct message',
    { channel: 'D1', isDirect: true, mentionsBot: false, sender: OWNER },
    'wake',
  ],
  ['a teammate’s direct message', { channel: 'D2', isDirect: true }, 'channel'],
  ['someone else in the owner’s direct messages', { channel: 'D1', isDirect: true }, 'sender'],
  ['a teammate by default', { teammates: false }, 'sender'],
  [
    'a teammate with the owner’s name',
    { teammates: false, sender: { ...TEAMMATE, name: 'owner' } },
    'sender',
  ],
  ['a guest', { sender: { ...TEAMMATE, kind: 'guest' } }, 'sender'],
  ['no mention', { mentionsBot: false }, 'level'],
  ['a reply that it waits for', { mentionsBot: false, isAwaited: true }, 'wake'],
  ['no mention where it hears all', { channel: 'ALL', mentionsBot: false }, 'wake'],
  ['the owner where it is muted', { channel: 'MUTE', sender: OWNER }, 'level'],
  ['chatter in hibernation', { channel: 'ALL', mentionsBot: false, seat: asleep }, 'level'],
  ['a mention in hibernation', { seat: asleep }, 'wake'],
  ['an hour ago', { at: instant(NOW - 60 * MINUTE) }, 'wake'],
  ['longer ago', { at: instant(NOW - 61 * MINUTE) }, 'late'],
  ['the last question of the hour', { spent: { hour: 4 } }, 'wake'],
  ['the hour’s budget', { spent: { hour: 5 } }, 'budget'],
  ['the day’s budget', { spent: { day: 20 } }, 'budget'],
  ['the owner, who has none', { sender: OWNER, spent: { hour: 99, day: 99 } }, 'wake'],
])('%s', (_name, hearing, answer) => {
  expect(decide(hearing)).toEqual({ answer, reason: expect.stringMatching(/\.$/) });
});

test('C12: no program wakes a bot, even with the owner’s id', async () => {
  const hearing = fc.record({
    sender: fc.record({ id: fc.constantFrom('U1', 'B1'), kind: fc.constantFrom('bot', 'self') }),
    channel: fc.constantFrom('C1', 'ALL', 'D1'),
    isDirect: fc.boolean(),
    mentionsBot: fc.boolean(),
    isAwaited: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(hearing, async (one) => decide(one).answer !== 'wake'),
    seeded(),
  );
});

test('only the owner’s own direct messages are private', () => {
  expect(['D1', 'C1', 'D2'].map((id) => reachIn(SEAT, id))).toEqual(['private', 'shared', undefined]);
});

test('a reply is measured in bytes, and loses nothing', () => {
  expect(fitReply('a'.repeat(1024))).toEqual({ body: 'a'.repeat(1024) });
  expect(fitReply('a'.repeat(1025), 'In short.').body).toBe('In short.');
  expect(fitReply(`First.\n\n${'字'.repeat(400)}`).body).toBe('First.');
  const text = '😀'.repeat(300);
  expect(fitReply(text)).toEqual({ body: `${'😀'.repeat(255)}…`, attachment: { name: 'reply.md', text } });
});

test('only a whole message is a command', () => {
  expect(parseCommand(' `Approve 3FA9C1` ')).toEqual({ verb: 'approve', code: '3fa9c1' });
  expect(parseCommand('answer 3fa9c1 use\nboth')).toEqual({
    verb: 'answer',
    code: '3fa9c1',
    text: 'use\nboth',
  });
  for (const text of [
    'do not approve 3fa9c1',
    'approve 3fa9c1 later',
    'approve',
    'answer 3fa9c1',
    'review this',
  ])
    expect(parseCommand(text)).toBeUndefined();
  expect(pairingCodeIn('here: *loop-ab23-cd45-ef67*')).toBe('LOOP-AB23-CD45-EF67');
});
