import { ChannelType, PermissionFlagsBits, Routes } from 'discord-api-types/v10';
import { z } from 'zod';
import type { ChatChannel } from '../../core/capabilities/chat.ts';
import { Snowflake, type Session } from './session.ts';

const Bits = z
  .string()
  .regex(/^\d{1,40}$/)
  .transform(BigInt);

export const Channel = z.object({
  id: Snowflake,
  type: z.number(),
  name: z.string().nullish(),
  guild_id: Snowflake.optional(),
  parent_id: Snowflake.nullish(),
  last_message_id: Snowflake.nullish(),
  permission_overwrites: z.array(z.object({ id: Snowflake, allow: Bits, deny: Bits })).default([]),
});
export type Channel = z.infer<typeof Channel>;

const Guild = z.object({ id: Snowflake, name: z.string(), permissions: Bits });
export type Guild = z.infer<typeof Guild>;

const typeIn =
  (...types: number[]) =>
  ({ type }: Channel): boolean =>
    types.includes(type);

export const isDirect = typeIn(ChannelType.DM);
export const isThread = typeIn(
  ChannelType.PublicThread,
  ChannelType.PrivateThread,
  ChannelType.AnnouncementThread,
);
/** It holds only threads, each with its first message inside. */
export const isForum = typeIn(ChannelType.GuildForum);
/** A reply needs a thread, which a voice channel's chat cannot have. */
export const hasThreads = typeIn(
  ChannelType.GuildText,
  ChannelType.GuildAnnouncement,
  ChannelType.GuildForum,
);

export function guildsOf(session: Session): Promise<Guild[]> {
  return session.get(Guild.array(), '/users/@me/guilds');
}

export function grants(permissions: bigint, wanted: bigint): boolean {
  return (permissions & (wanted | PermissionFlagsBits.Administrator)) !== 0n;
}

/** A bot joins servers, not channels, so it is in each one that it may see. */
export async function visibleChannels(session: Session): Promise<ChatChannel[]> {
  const me = await session.me();
  const visible: ChatChannel[] = [];
  for (const guild of await guildsOf(session)) {
    const { roles } = await session.get(
      z.object({ roles: Snowflake.array() }),
      Routes.guildMember(guild.id, me.id),
    );
    const channels = await session.get(Channel.array(), Routes.guildChannels(guild.id));
    const seen = channels.filter((channel) => hasThreads(channel) && canView(guild, channel, roles, me.id));
    visible.push(...seen.map(({ id, name }) => ({ id, name: name ?? id, workspace: guild.id })));
  }
  return visible;
}

/** A channel overrides its server for everyone, then for the bot's roles together, then for the bot itself. */
function canView(guild: Guild, channel: Channel, roles: readonly string[], self: string): boolean {
  const permissions = [[guild.id], roles, [self]].reduce((inherited, ids) => {
    const overwrites = channel.permission_overwrites.filter(({ id }) => ids.includes(id));
    const left = overwrites.reduce((bits, { deny }) => bits & ~deny, inherited);
    return overwrites.reduce((bits, { allow }) => bits | allow, left);
  }, guild.permissions);
  return grants(permissions, PermissionFlagsBits.ViewChannel);
}
