import type { Chat } from '../../core/capabilities/chat.ts';
import type { Peek } from '../../core/connector.ts';

/** The channels that a bot can hear, with the ids that admit them. */
export async function peekChannels(chat: Chat): Promise<Peek> {
  const channels = await chat.channels();
  return { items: channels.map(({ id, name }) => ({ title: `#${name} (${id})` })), errors: [] };
}
