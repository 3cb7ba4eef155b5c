import type { AgentName } from '../../core/agents.ts';
import type { Target } from './projects.ts';

const GUIDE_LIMIT = 40_000;

/** Read from the target branch in Loop X's own clone, where no agent can have edited it. */
export async function projectGuide(
  agent: AgentName,
  { repository, commit }: Pick<Target, 'repository' | 'commit'>,
): Promise<string> {
  const names = agent === 'claude' ? ['CLAUDE.md', 'AGENTS.md'] : ['AGENTS.md', 'CLAUDE.md'];
  const guides: string[] = [];
  for (const name of names) {
    const text = await repository.readFile(commit, name);
    if (text?.trim()) guides.push(`## The project's ${name}\n\n${text}`);
  }
  return guides.join('\n\n').slice(0, GUIDE_LIMIT);
}
