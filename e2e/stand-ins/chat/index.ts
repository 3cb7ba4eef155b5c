export { startSlackBot } from './slack.ts';
export type { ChatStandIn } from './team.ts';
