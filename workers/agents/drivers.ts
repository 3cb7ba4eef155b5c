import type { AgentName } from '../../core/agents.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { confinedDriver } from './confined.ts';
import type { Driver } from './driver.ts';
import { gemini } from './gemini.ts';
import { opencode, pi } from './many-vendors.ts';

export const DRIVERS: Readonly<Record<AgentName, Driver>> = {
  claude,
  codex,
  pi,
  opencode,
  gemini,
  cursor: confinedDriver('cursor', 'cursor-agent login'),
  grok: confinedDriver('grok', 'grok login'),
  antigravity: confinedDriver('antigravity'),
  acp: confinedDriver('acp'),
};
