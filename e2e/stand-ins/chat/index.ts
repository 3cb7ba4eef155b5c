export { startDiscordBot } from './discord.ts';
export { startSlackBot } from './slack.ts';
