// Runs the built app and command in a scratch home. Playwright is loaded only by `launchApp`,
// so the rest works under plain Node too.
export { api } from './api.ts';
export { launchApp, type App } from './app.ts';
export { loopx, type CommandResult } from './command.ts';
export { readMain } from './native.ts';
export { startApp, spawnApp } from './process.ts';
export { ROOT } from './programs.ts';
export { createScratch, isRunning, type Scratch } from './scratch.ts';
export { waitFor } from './wait.ts';
