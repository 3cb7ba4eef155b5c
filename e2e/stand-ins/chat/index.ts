export { startDiscordBot } from './discord.ts';
export { startSlackBot } from './slack.ts';
export type { ChatStandIn } from './team.ts';
