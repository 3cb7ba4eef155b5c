import { ChevronsUpDown } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { Button, ComboBox, Input, Label, ListBox, ListBoxItem, Popover } from 'react-aria-components';
import type { Capability } from '../../core/capabilities/names.ts';
import { t } from '../../core/i18n/index.ts';
import { describeProblem } from '../../core/problem.ts';
import type { SuggestedCommands } from '../../core/project-settings.ts';
import { api } from '../bridge/api.ts';
import { liveQuery } from '../data/live-query.ts';
import { useSettled } from '../data/use-settled.ts';
import { useTask } from '../data/use-task.ts';
import { hasTestCommand, withText, type Draft } from './draft.ts';
import { useFieldError } from './form.tsx';
import { Notes } from './inputs.tsx';
import type { FieldProps } from './props.ts';
import { isSecondProject } from './second-project.ts';
import { useOffers } from './use-offers.ts';

const useProjects = liveQuery(
  async ({ accounts, search }: { accounts: readonly string[]; search: string }) => {
    const lists = accounts.map(async (account) => {
      const projects = await api('account.projects', { id: account, search: search || undefined });
      return projects.map(({ path }) => ({ id: `${account} ${path}`, account, path }));
    });
    return (await Promise.all(lists)).flat();
  },
  { topics: [], keepPrevious: true },
);

/** A repository is asked for only where the issues may be somewhere else. */
export function ProjectInput(props: FieldProps): ReactNode {
  const { field, draft, accounts = [] } = props;
  const offers = useOffers(accounts);
  const offering = (wanted: Capability): string[] =>
    offers.filter(({ capabilities }) => capabilities.includes(wanted)).map(({ id }) => id);
  const hosts = offering('code');
  const trackers = offering('issues');
  const mayBePaired = trackers.some((id) => !hosts.includes(id));
  const isRepository = field.capability === 'code';
  if (isSecondProject(field, props.fields) && !mayBePaired && !draft.texts[field.key]) return null;
  const needsNone = isRepository && hosts.includes(draft.texts.account ?? '');
  return (
    <Picker {...props} accounts={isRepository ? hosts : trackers} hosts={hosts} mayStayEmpty={needsNone} />
  );
}

interface PickerProps extends FieldProps {
  readonly accounts: readonly string[];
  /** The accounts whose projects have code. */
  readonly hosts: readonly string[];
  readonly mayStayEmpty: boolean;
}

/** Picks a project from the accounts' lists, then fills in the commands that its repository suggests. */
export function Picker({
  field,
  fields,
  draft,
  at,
  accounts,
  hosts,
  mayStayEmpty,
  update,
}: PickerProps): ReactNode {
  const accountKey = field.accountKey ?? 'account';
  const value = draft.texts[field.key] ?? '';
  const projects = useProjects({ accounts, search: useSettled(value.trim(), 300) });
  const error = useFieldError(`${at}.${field.key}`, value);
  const suggestion = useTask<SuggestedCommands>();
  const suggested = useRef<Record<string, string>>({});
  const chosen = useRef(value);
  const [picked, setPicked] = useState<string>();
  // The list closes, and stays closed, only while the box holds the text of its selected row.
  const selected = projects.data?.find(({ id, path }) => id === picked && path === value);

  function choose(account: string, path: string): void {
    chosen.current = path;
    update((now) => withText(withText(now, field.key, path), accountKey, accounts.length > 1 ? account : ''));
    if (!hosts.includes(account) || !hasTestCommand(fields)) return;
    void suggestion.run(async () => {
      const commands = await api('project.suggest', { account, project: { project: path } });
      if (chosen.current !== path) return commands;
      const before = suggested.current;
      suggested.current = commands;
      update((now) => withCommands(now, commands, before));
      return commands;
    });
  }

  /** A path that was typed or pasted counts as chosen once the owner moves on. */
  function adoptTyped(): void {
    const likeliest = accounts.find((id) => hosts.includes(id) === value.includes('/')) ?? accounts[0];
    const account =
      projects.data?.find(({ path }) => path === value)?.account ?? (draft.texts[accountKey] || likeliest);
    if (account && value.trim() && value !== chosen.current) choose(account, value);
  }

  const only = projects.data?.length === 1 ? projects.data[0] : undefined;
  const isBlank =
    !value && !mayStayEmpty && fields.every(({ key, kind }) => kind !== 'command' || !draft.texts[key]);
  const chooseOnly = useEffectEvent(
    () => only && isBlank && !chosen.current && choose(only.account, only.path),
  );
  useEffect(() => void chooseOnly(), [only?.id]);

  function help(): string | undefined {
    if (suggestion.isPending) return t('Reading the repository to suggest its commands…');
    if (suggestion.problem) return describeProblem(suggestion.problem);
    if (suggestion.data?.test) return t('The commands below were suggested from the repository. Check them.');
    if (suggestion.data) return t('No test command was found in the repository.');
    return projects.problem ? describeProblem(projects.problem) : field.help && t(field.help);
  }

  function whyNone(): string {
    if (accounts.length === 0) return t('Choose an account first.');
    if (projects.problem) return projects.problem.message;
    return projects.data ? t('No project matches.') : t('Looking for projects…');
  }

  return (
    <ComboBox
      className="field"
      items={projects.data ?? []}
      inputValue={value}
      onInputChange={(text) => update((now) => withText(now, field.key, text))}
      value={selected?.id ?? null}
      onChange={(id) => {
        const project = projects.data?.find((entry) => entry.id === id);
        if (!project || project === selected) return;
        setPicked(project.id);
        choose(project.account, project.path);
      }}
      onBlur={adoptTyped}
      isInvalid={Boolean(error)}
      allowsCustomValue
      allowsEmptyCollection
    >
      <Label className="field-label">{t(field.label)}</Label>
      <div className="select">
        <Input className="input" placeholder={t('Search your projects')} spellCheck={false} />
        <Button className="select-button">
          <ChevronsUpDown />
        </Button>
      </div>
      <Notes help={help()} error={error} />
      <Popover className="popover as-wide" offset={4}>
        <ListBox className="menu" renderEmptyState={() => <p className="menu-item muted">{whyNone()}</p>}>
          {projects.data?.map(({ id, account, path }) => (
            <ListBoxItem className="menu-item" key={id} id={id} textValue={path}>
              <span className="grow clip">{path}</span>
              {accounts.length > 1 && <span className="muted small">{account}</span>}
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}

/** Replaces only what is empty or was itself suggested, and never what the owner typed. */
function withCommands(draft: Draft, commands: SuggestedCommands, before: Record<string, string>): Draft {
  const free = Object.entries(commands).filter(
    ([key]) => !draft.texts[key] || draft.texts[key] === before[key],
  );
  return { ...draft, texts: { ...draft.texts, ...Object.fromEntries(free) } };
}
