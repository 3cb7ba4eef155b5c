import { z } from 'zod';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Cli } from '../agents/driver.ts';
import { ensureSelfChecked } from '../agents/self-check.ts';
import { askOnce } from './ask-once.ts';
import { served } from './tool-server.ts';

const TOOL = served({
  name: 'self_check',
  description: 'Does nothing.',
  input: z.object({}),
  run: () => Promise.resolve(''),
});

/** Each version must show once that a session's request offers the model Loop X's tools and no other. */
export function checkSessions(cli: Cli): Promise<void> {
  return ensureSelfChecked(cli, {
    mode: 'tools',
    wanted: { tool: TOOL.name, missing: t('It does not take Loop X’s tools.') },
    attempt: (redirected, prompt, heard) =>
      askOnce(
        { ...redirected, driver: cli.driver },
        { mode: 'tools', instructions: 'This is a self-check.', tools: [TOOL] },
        { prompt, say() {}, deadline: AbortSignal.any([heard, AbortSignal.timeout(2 * MINUTE)]) },
      ),
  });
}
