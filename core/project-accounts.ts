import type { Capability } from './capabilities/names.ts';
import { t } from './i18n/index.ts';
import { fail } from './problem.ts';
import type { ProjectSettings } from './project-settings.ts';

/** One of a loop's accounts. */
export interface Offer {
  readonly id: string;
  readonly capabilities: readonly Capability[];
}

type Named = Pick<ProjectSettings, 'account' | 'repository' | 'repositoryAccount'>;

/** The accounts that hold a project's issues and its code. Either may go unnamed where only one can be meant. */
export function accountsOfProject(
  project: Named,
  offers: readonly Offer[],
): Pick<Named, 'account' | 'repositoryAccount'> {
  const offering = (capability: Capability): string[] =>
    offers.filter(({ capabilities }) => capabilities.includes(capability)).map(({ id }) => id);
  const hosts = offering('code');
  const trackers = offering('issues');
  const withoutCode = trackers.filter((id) => !hosts.includes(id));
  const isPaired = project.repository !== '' || project.repositoryAccount !== '';

  const account = project.account || theOnly(isPaired && withoutCode.length > 0 ? withoutCode : trackers);
  if (!account) {
    fail('invalid', t('The loop uses several accounts, and a project does not say which is its own.'), {
      fix:
        withoutCode.length > 0 && !isPaired
          ? t('Set the project’s repository, or its account, in the loop’s settings.')
          : t('Set each project’s account in the loop’s settings.'),
    });
  }
  if (!withoutCode.includes(account))
    return { account, repositoryAccount: project.repositoryAccount || account };

  if (!isPaired) {
    fail('invalid', t('The account {{account}} holds issues but no code.', { account }), {
      fix: t('Set the project’s repository in the loop’s settings.'),
    });
  }
  const repositoryAccount = project.repositoryAccount || theOnly(hosts);
  if (!repositoryAccount) {
    const { repository } = project;
    fail('invalid', t('It is not clear which account holds {{repository}}.', { repository }), {
      fix: t('Let the loop use a code host, and name it as the repository’s account.'),
    });
  }
  return { account, repositoryAccount };
}

/** For a project that needs one capability: the account that it names, or else the only one with that. */
export function accountHolding(named: string, capability: Capability, offers: readonly Offer[]): string {
  const offering = offers.filter(({ capabilities }) => capabilities.includes(capability));
  return (
    (named || theOnly(offering.map(({ id }) => id))) ??
    fail('invalid', t('The loop uses several accounts, and a project does not say which is its own.'), {
      fix: t('Set each project’s account in the loop’s settings.'),
    })
  );
}

function theOnly(ids: readonly string[]): string | undefined {
  return ids.length === 1 ? ids[0] : undefined;
}
