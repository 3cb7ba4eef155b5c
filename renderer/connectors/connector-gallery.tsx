import type { ReactNode } from 'react';
import type { AccountType } from '../../core/api/accounts.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { CancelButton, Dialog, showDialog, useClose } from '../components/dialogs.tsx';
import { GalleryCard } from '../components/gallery.tsx';
import { Section } from '../components/layout.tsx';
import { Logo } from '../components/logo.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { useAccountTypes } from '../data/queries.ts';
import { AccountEditor } from './account-editor.tsx';

const GROUP_OF: Readonly<Record<Capability, string>> = {
  issues: phrase('Issues and code'),
  code: phrase('Issues and code'),
  changes: phrase('Issues and code'),
  ci: phrase('Issues and code'),
  tags: phrase('Issues and code'),
  todos: phrase('Issues and code'),
  pages: phrase('Issues and code'),
  registry: phrase('Issues and code'),
  mail: phrase('Mail and calendars'),
  calendar: phrase('Mail and calendars'),
  feeds: phrase('Feeds and search'),
  search: phrase('Feeds and search'),
  notify: phrase('Messages'),
  chat: phrase('Messages'),
};
const GROUP_ORDER = [...new Set(Object.values(GROUP_OF))];

interface Props {
  /** Offers only the services that have one of these. */
  readonly capabilities?: readonly Capability[];
  /** Without it, the new account is shown in Connectors. */
  readonly onAdded?: (id: string) => void;
  /** Cards before the services. */
  readonly children?: ReactNode;
}

export function showConnectorGallery(props: Props = {}): void {
  showDialog(
    <Dialog title={t('Add a connector')} size="large">
      <div className="dialog-body">
        <ConnectorGallery {...props} />
      </div>
      <div className="dialog-footer">
        <CancelButton />
      </div>
    </Dialog>,
  );
}

export function ConnectorGallery({
  capabilities,
  onAdded = (id) => go({ screen: 'connectors', id }),
  children,
}: Props): ReactNode {
  const query = useAccountTypes();
  const types = (query.data ?? []).filter(
    (type) => capabilities?.some((wanted) => type.capabilities.includes(wanted)) ?? true,
  );
  const close = useClose();

  function choose(type: AccountType): void {
    close();
    showDialog(<AccountEditor type={type} onSaved={onAdded} />);
  }

  const cards = (group: readonly AccountType[], lead?: ReactNode): ReactNode => (
    <div className="gallery">
      {lead}
      {group.map((type) => (
        <GalleryCard
          key={type.type}
          logo={<Logo name={type.type} />}
          name={t(type.name)}
          summary={t(type.summary)}
          run={() => choose(type)}
        />
      ))}
    </div>
  );
  const groups = GROUP_ORDER.map((title) => ({
    title,
    group: types.filter(({ capabilities: [first] }) => first && GROUP_OF[first] === title),
  })).filter(({ group }) => group.length > 0);

  return (
    <>
      <QueryProblem query={query} />
      {groups.length < 2
        ? cards(types, children)
        : groups.map(({ title, group }, index) => (
            <Section key={title} title={t(title)}>
              {cards(group, index === 0 && children)}
            </Section>
          ))}
    </>
  );
}
