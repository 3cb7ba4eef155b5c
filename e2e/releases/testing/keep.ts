import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { instant } from '../../../core/basics.ts';
import { namesOffered } from './offered.ts';

/** Worded or placed anew at each call, and no part of what is stored. */
const PASSING = new Set(['permissions', 'progressPath']);

/** What the engine says about all that it holds, as `{ call, input, answer }`. */
async function askEverything({ api }) {
  const record = [];
  async function ask(call, input = {}) {
    const answer = await api(call, input);
    const lasting = JSON.stringify(answer, (key, value) => (PASSING.has(key) ? undefined : value));
    record.push({ call, input, answer: JSON.parse(lasting) });
    return answer;
  }
  for (const call of ['account.list', 'review.list', 'instructions.get', 'assistant.cards']) await ask(call);
  await ask('run.figures', { days: 7 });
  await ask('run.list', { search: '登录' });
  await ask('change.list', { loop: 'issues' });
  for (const { id } of await ask('loop.list')) await ask('instructions.get', { loop: id });
  for (const { id } of await ask('run.list'))
    for (const call of ['run.show', 'run.timeline']) await ask(call, { id });
  for (const { id } of await ask('goal.list')) await ask('goal.show', { id });
  for (const { id } of await ask('assistant.list')) await ask('assistant.show', { id });
  for (const { id } of await ask('bot.list')) await ask('bot.threads', { id });
  return record;
}

/** Stops the engine, and saves its data folder beside what it said about it. */
export async function keepRelease(app, folder: string) {
  // As in the engine that will open it, the bot's connection is down.
  delete app.world.jobs['chat.listen'];
  await app.restart();
  const record = {
    now: instant(app.clock.now()),
    offered: await namesOffered(app),
    answers: await askEverything(app),
  };
  await app.stop();
  mkdirSync(folder, { recursive: true });
  const filter = (path) => !['logs', 'backups'].includes(basename(path));
  cpSync(app.path(), join(folder, 'data'), { recursive: true, filter });
  writeFileSync(join(folder, 'record.json'), `${JSON.stringify(record, undefined, 1)}\n`);
}

export function recordOf(folder: string) {
  return JSON.parse(readFileSync(join(folder, 'record.json'), 'utf8'));
}
