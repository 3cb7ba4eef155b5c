import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Issue, IssueTracker, Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { unquote } from '../../core/secret-fields.ts';
import type { ClientContext } from '../client.ts';
import { decodePath } from '../decode-path.ts';
import { gatherImages, MAX_IMAGE_BYTES } from '../images.ts';
import { defaultBranch } from './branches.ts';
import { ISSUES_FOLDER, readInside, readIssueFolder, type IssueFolder } from './issue-files.ts';
import { expandHome, type Repository } from './repository.ts';

export function issueTracker(opened: () => Promise<Repository>, context: ClientContext): IssueTracker {
  const { account } = context;
  const files = async (): Promise<IssueFolder['files']> =>
    (await readIssueFolder((await opened()).root, account)).files;
  const openIssues = async (): Promise<Issue[]> =>
    (await files()).map(({ issue }) => issue).filter((issue) => issue.open);

  // Its id is the account's, so that history survives when the folder is moved.
  async function onlyProject(): Promise<Project> {
    const repository = await opened();
    return { id: account, path: basename(repository.root), defaultBranch: await defaultBranch(repository) };
  }

  return {
    async projects(search = '') {
      return [await onlyProject()].filter(({ path }) =>
        path.toLowerCase().includes(search.trim().toLowerCase()),
      );
    },

    async project(name) {
      const project = await onlyProject();
      if (['', project.id, project.path].includes(name.trim())) return project;
      if ((await realpath(expandHome(name, context)).catch(() => '')) === (await opened()).root)
        return project;
      return fail('not-found', t('The account {{account}} has no project {{name}}.', { account, name }), {
        fix: t('Its only project is {{path}}.', { path: project.path }),
        account,
      });
    },

    assigned: openIssues,
    allAssigned: openIssues,

    async issue({ issue: id }) {
      const found = (await files()).find(({ issue }) => issue.issue === id);
      return (
        found?.issue ??
        fail('not-found', t('The issue {{id}} is no longer in .loop/issues.', { id }), { account })
      );
    },

    // The owner answers by editing the file, and Loop X's own comments stay in the ledger.
    comments: async () => [],

    async images(_, texts) {
      const { root } = await opened();
      return gatherImages(texts, async (address) => {
        const path = join(root, address.startsWith('/') ? '' : ISSUES_FOLDER, decodePath(address));
        return (await readInside(root, path, MAX_IMAGE_BYTES))?.bytes;
      });
    },

    async locate(address) {
      const text = unquote(address);
      if (/^https?:/i.test(text)) return undefined;
      const { root } = await opened();
      const given = /^file:/i.test(text)
        ? decodePath(URL.parse(text)?.pathname ?? '')
        : expandHome(text, context);
      const path = resolve(root, given);
      const [folder, own] = await Promise.all(
        [dirname(path), join(root, ISSUES_FOLDER)].map((each) => realpath(each).catch(() => undefined)),
      );
      const found = (await files()).find(
        ({ name, issue }) =>
          issue.reference === text || (folder === own && name.normalize() === basename(path).normalize()),
      );
      return found && { project: account, issue: found.issue.issue };
    },
  };
}
