import { z } from 'zod';
import { ChangeWish } from '../../core/bots/speech.ts';
import { Project } from '../../core/capabilities/issues.ts';
import { fail } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import { tool, type Tool } from '../sessions/session.ts';
import { shelfOf, type OpenRepository } from './shelf.ts';
import { asData, type Kit } from './kit.ts';

const MOST_FILES = 1000;
const MOST_LINES = 600;
const MOST_MATCHES = 100;
const LONGEST_LINE = 400;

const Text = z
  .string()
  .max(500)
  .regex(/^[^\0\n]*$/);

export function repositoryTools(kit: Kit): Tool[] {
  const shelf = shelfOf(kit);
  if (shelf.names.length === 0) return [];
  const { host } = kit.turn.job;
  const In = z.object({ repository: Text.describe(`One of: ${shelf.names.join(', ')}`) });

  async function reading(name: string, what: string, read: (open: OpenRepository) => Promise<string[]>) {
    const open = await shelf.open(name);
    const lines = await read(open);
    kit.record({ type: 'read', account: open.project.account, what: `${name}: ${what}` });
    return asData(what, lines);
  }

  return [
    tool({
      name: 'list_files',
      description: 'The files on the default branch.',
      input: In.extend({ folder: Text.default('') }),
      run: (input) =>
        reading(input.repository, 'ls-tree', async ({ repository, commit }) =>
          firstOf(
            (await repository.files(commit)).filter((path) => path.startsWith(input.folder)),
            MOST_FILES,
          ),
        ),
    }),
    tool({
      name: 'read_file',
      description: 'A file on the default branch, with line numbers.',
      input: In.extend({ path: Text, fromLine: z.int().min(1).default(1) }),
      run: ({ repository, path, fromLine }) =>
        reading(repository, path, (open) => fileLines(open, path, fromLine)),
    }),
    tool({
      name: 'search',
      description: 'The lines that hold this text, in any case.',
      input: In.extend({ text: Text.min(2) }),
      run: (input) => reading(input.repository, 'grep', (open) => matches(open, input.text)),
    }),
    tool({
      name: 'recent_work',
      description: 'Recent commits, Loop X’s open merge requests, and its lessons.',
      input: In,
      run: (input) => reading(input.repository, 'log', (open) => recentWork(kit, open)),
    }),
    tool({
      name: 'request_change',
      description:
        'Asks the owner to approve a change. Loop X then makes it, checks it and opens a merge request.',
      input: ChangeWish,
      run: async (wish) => {
        const project = Project.parse((await shelf.open(wish.repository)).project);
        return host('chat.request', { ...wish, repository: shelf.find(wish.repository), project });
      },
    }),
  ];
}

async function fileLines(
  { repository, commit }: OpenRepository,
  path: string,
  from: number,
): Promise<string[]> {
  const isListed = (await repository.files(commit)).includes(path);
  const text = isListed ? await repository.readFile(commit, path) : undefined;
  if (text === undefined || text.includes('\0')) fail('refused', 'The repository has no such text file.');
  const lines = text.split('\n').map((line, index) => `${index + 1}\t${clip(line, LONGEST_LINE)}`);
  return firstOf(lines.slice(from - 1), MOST_LINES);
}

async function matches({ clone, commit }: OpenRepository, text: string): Promise<string[]> {
  const flags = ['-I', '-n', '-i', '--fixed-strings', '--no-color', '--no-textconv'];
  const { stdout } = await clone.attempt([
    '-c',
    'core.quotePath=false',
    'grep',
    ...flags,
    '-e',
    text,
    commit,
    '--',
  ]);
  const lines = stdout.toString().split('\n').filter(Boolean);
  return firstOf(lines, MOST_MATCHES).map((line) => clip(line.replace(`${commit}:`, ''), LONGEST_LINE));
}

async function recentWork({ turn: { job } }: Kit, open: OpenRepository): Promise<string[]> {
  const { project, clone, commit } = open;
  const commits = await clone.run(['log', '-20', '--format=%h %as %an: %s', commit, '--']);
  const lessons = await job.host('lessons', { scope: `${project.account}/${project.id}` });
  const { changes } = await job.connection(project.account);
  const own = changes
    ? (await changes.authored())
        .filter((change) => change.origin === 'loopx' && change.project === project.id)
        .map(({ reference, title, url = '' }) => `${reference} ${title} ${url}`)
    : await unmergedBranches(open);
  return ['Commits:', commits, '', 'Loop X’s open changes:', ...own, '', 'Lessons:', ...lessons];
}

/** Where there are no merge requests, a branch stands for one. */
async function unmergedBranches({ clone, commit }: OpenRepository): Promise<string[]> {
  const flags = ['--count=30', '--sort=-committerdate', '--format=%(refname:lstrip=3) %(subject)'];
  return [await clone.run(['for-each-ref', ...flags, `--no-merged=${commit}`, 'refs/remotes/origin/loop/'])];
}

function firstOf(lines: readonly string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `(and ${lines.length - most} more)`] : [...lines];
}
