import { describe, expect, test } from 'vitest';
import { problemOf } from '../open.ts';
import { expectRefusedWithoutGrant, type FallibleWorld, type WritableWorld } from './world.ts';

/** A channel that nothing has been sent to. */
export interface NotifyWorld extends WritableWorld, FallibleWorld {
  /** What each message shows, where its links lead, and what in it would ping someone or run. */
  received(): { text: string; links: string[]; active: string[] }[];
  /** The next message is turned away as too fast, in the service's own manner and for a good while. */
  limitNextMessage(): void;
}

const LINK = 'https://example.com/a?b=1&c=2';
const message = (text) => ({
  kind: 'message.send',
  digest: {
    title: 'News',
    summary: '',
    sections: [{ heading: 'Today', lines: [{ text, url: LINK }] }],
    urgency: 'routine',
  },
});

/** What every channel promises. */
export function describeNotify(type: string, start: () => Promise<NotifyWorld>): void {
  async function setUp() {
    const world = await start();
    const connection = await world.open(['message.send']);
    return { world, connection, send: (text = 'Hello') => connection.writer.perform(message(text), 'key') };
  }

  describe(`notify on ${type}`, () => {
    test('Test sends a real message', async () => {
      const { world, connection } = await setUp();
      await connection.test();
      expect(world.received()).toMatchObject([{ text: expect.stringContaining('Loop X is connected') }]);
    });

    test('a digest arrives with its words and its link, and pings nobody', async () => {
      const { world, send } = await setUp();
      await send('发布 a & b @everyone <!channel> <users/all>');
      expect(world.received()).toEqual([
        { text: expect.stringContaining('发布 a & b'), links: [LINK], active: [] },
      ]);
    });

    test('a rate limit says when to try again, even inside HTTP 200', async () => {
      const { world, send } = await setUp();
      world.limitNextMessage();
      const { kind, retryAt } = await problemOf(send());
      expect(kind).toBe('rate-limited');
      expect(Date.parse(retryAt)).toBeGreaterThan(Date.now());
      expect(world.received()).toEqual([]);
    });

    test('a lost answer is unconfirmed and not repeated, unlike a message that never left', async () => {
      const { world, send } = await setUp();
      await world.loseAnswer();
      expect(await problemOf(send())).toMatchObject({ kind: 'unconfirmed' });
      expect(world.received()).toHaveLength(1);
      await world.goOffline();
      expect(await problemOf(send())).toMatchObject({ kind: 'unreachable' });
    });

    test('a job without the grant sends nothing', async () => {
      const { world } = await setUp();
      await expectRefusedWithoutGrant(world, message('Hello'));
      expect(world.received()).toEqual([]);
    });
  });
}
