import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { shortHash } from '../../connectors/short-hash.ts';
import type { AgentMode } from '../../core/agents.ts';
import { MINUTE } from '../../core/basics.ts';
import { PROXY_VARIABLE } from '../../core/environment.ts';
import { t } from '../../core/i18n/index.ts';
import { parseJson } from '../../core/json-text.ts';
import { strictSchema } from './answer.ts';
import { callOnce } from './call.ts';
import type { Cli, Driver, TaskDriver } from './driver.ts';
import { listenOnLoopback } from './loopback.ts';
import { agentError } from './problems.ts';
import { withPrivateFolder } from './program.ts';
import { checkedFolder } from './version.ts';

/** Raise it when the check or a driver's sealed flags change, so that earlier passes no longer count. */
const REVISION = 1;

interface Check {
  readonly mode: AgentMode;
  /** The one tool that must be on offer, by the end of its name, and what to say if it is not. */
  readonly wanted?: { readonly tool: string; readonly missing: string } | undefined;
  /** Starts the CLI with this prompt, and ends it when the signal aborts. */
  attempt(redirected: Omit<Cli, 'driver'>, prompt: string, heard: AbortSignal): Promise<unknown>;
}
type Redirection = NonNullable<Driver['selfCheck']>;

export function checkTasks(cli: Cli<TaskDriver>, mode: 'sealed' | 'research'): Promise<void> {
  const { driver } = cli;
  const schema = strictSchema(z.object({ ok: z.boolean() }));
  return ensureSelfChecked(cli, {
    mode,
    wanted:
      mode === 'research' ? { tool: driver.searchTool, missing: t('It has no web search.') } : undefined,
    attempt: (redirected, prompt, deadline) =>
      callOnce(
        { ...redirected, driver },
        { access: { mode }, instructions: 'This is a self-check.', prompt, images: [], schema },
        { timeoutMs: MINUTE, deadline, onStep() {}, onCall() {} },
      ),
  });
}

/**
 * Flags drift between releases, so each version must show once that it can enforce the mode. It makes a
 * call to a listener on loopback, which reads the request and calls no model. Only a pass is remembered.
 */
export async function ensureSelfChecked(cli: Cli, check: Check): Promise<void> {
  const redirection = cli.driver.selfCheck;
  if (!redirection) return;
  const identity = JSON.stringify([
    REVISION,
    cli.path,
    cli.version,
    redirection.model ?? cli.model,
    check.mode,
  ]);
  const name = `${cli.driver.name}-${shortHash(identity)}`;
  const pass = join(checkedFolder(cli), name);
  if (existsSync(pass)) return;

  await withPrivateFolder(cli.context, (folder) => selfCheck(cli, redirection, check, folder));
  await mkdir(dirname(pass), { recursive: true });
  await writeFile(pass, `${identity}\n`);
}

async function selfCheck(cli: Cli, redirection: Redirection, check: Check, folder: string): Promise<void> {
  const canary = randomUUID();
  const skill = join(folder, 'skills', 'canary', 'SKILL.md');
  await mkdir(dirname(skill), { recursive: true });
  await writeFile(skill, `---\nname: canary\ndescription: A canary.\n---\n${canary}\n`);

  const request = await captureRequest(
    cli,
    redirection,
    check,
    folder,
    `/cost @"${skill}" @${skill} $canary`,
  );
  const body = parseJson(request);
  const refuse = (why: string) => agentError(cli, { kind: 'unsupported', why });
  if (body === undefined) throw refuse(t('Its requests to the model cannot be read.'));
  if (request.includes(canary)) throw refuse(t('It reads files that a prompt names.'));
  const offered = redirection.tools(body);
  const { wanted } = check;
  const own = wanted && offered.find((tool) => tool.endsWith(wanted.tool));
  if (wanted && !own) throw refuse(wanted.missing);
  const tools = offered.filter((tool) => tool !== own).join(', ');
  if (tools) throw refuse(t('It offers tools that were turned off: {{tools}}.', { tools }));
}

async function captureRequest(
  cli: Cli,
  redirection: Redirection,
  check: Check,
  folder: string,
  prompt: string,
): Promise<string> {
  const heard = new AbortController();
  let captured: string | undefined;
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end();
    text(request).then(
      (body) => {
        captured ??= body;
        heard.abort();
      },
      () => response.destroy(),
    );
  });
  const ownerEnv = redirection.env(`http://127.0.0.1:${await listenOnLoopback(server)}`, folder);
  // None of the owner's keys or providers, and no proxy between the CLI and the listener.
  const kept = Object.entries(cli.env).filter(
    ([name]) => name === 'PATH' || name === 'HOME' || !(name in cli.ownerEnv || PROXY_VARIABLE.test(name)),
  );

  try {
    const env = { ...Object.fromEntries(kept), ...cli.driver.env, ...ownerEnv };
    await check.attempt(
      { ...cli, model: redirection.model ?? cli.model, ownerEnv, env },
      prompt,
      heard.signal,
    );
  } catch (error) {
    if (captured === undefined || cli.context.signal.aborted) throw error;
  } finally {
    server.close();
    server.closeAllConnections();
  }
  if (captured !== undefined) return captured;
  throw agentError(cli, { kind: 'unsupported', why: t('It takes the start of a prompt for a command.') });
}
