import { isAbsolute } from 'node:path';
import { AgentName } from '../../../core/agents.ts';
import { t } from '../../../core/i18n/index.ts';
import { ProviderName } from '../../../core/oauth.ts';
import { fail } from '../../../core/problem.ts';
import type { Belongings, MovingClient } from '../belongings.ts';
import { convertAccounts, placeholderNote } from './accounts.ts';
import { holdsPythonEdition, oldJobs } from './edition.ts';
import { readOldFiles } from './files.ts';
import { convertLoops } from './loops.ts';
import { isPlaceholder } from './shapes.ts';

export function readPythonEdition(folder: string, home: string | undefined): Belongings {
  if (!isAbsolute(folder) || !holdsPythonEdition(folder)) {
    fail('not-found', t('{{folder}} holds no files of the Python edition.', { folder }), {
      fix: t('Name the folder that holds its loops.json or projects.json: “loopx import FOLDER”.'),
    });
  }
  const files = readOldFiles(folder, home);
  const leftOut = [...files.unread];
  const leaveOut = (name: string, why: string): void => void leftOut.push({ name, notes: [why] });
  const accounts = convertAccounts(files, leftOut);
  const loops = convertLoops({ files, accounts, leaveOut });

  const clients = ProviderName.options.flatMap((provider): MovingClient[] => {
    const { client_id: clientId, client_secret: secret } = files.oauth[provider];
    if (isPlaceholder(clientId)) leaveOut(`mail_oauth.json: ${provider}`, placeholderNote());
    if (!clientId || isPlaceholder(clientId)) return [];
    return [{ provider, settings: { clientId }, secret: isPlaceholder(secret) ? undefined : secret }];
  });
  if (files.cli && !AgentName.safeParse(files.cli.toLowerCase()).success)
    leaveOut('ai_cli.json', t('Loop X has no agent named “{{name}}”.', { name: files.cli }));
  leaveOut(
    'timeout_seconds, worktree_root, log_suffix, description',
    t('Loop X has its own time limits, worktrees, logs and descriptions.'),
  );

  return {
    accounts,
    clients,
    loops,
    instructions: files.instructions.trim(),
    agents: [],
    preferences: {},
    leftOut,
    withheld: [],
    warnings: [
      ...oldJobs(home),
      {
        kind: 'unsupported',
        message: t('What the Python edition has already handled is not carried over.'),
        fix: t(
          'A first run takes all that is open as new, and a digest may repeat itself once. Loops that write ask you first.',
        ),
      },
    ],
    originals: files.originals,
  };
}
