import type { AgentName } from '../../../core/agents.ts';
import type { Protocol } from '../protocol.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { confined } from './confined.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const PROTOCOLS: Readonly<Record<AgentName, Protocol>> = {
  claude,
  codex,
  pi,
  opencode,
  gemini,
  cursor: confined,
  grok: confined,
  antigravity: confined,
  acp: confined,
};
