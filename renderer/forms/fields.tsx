import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { api, isDesktop } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Fold } from '../components/layout.tsx';
import { AccountsInput } from './accounts-input.tsx';
import { draftOf, hasTestCommand, linesOf, withText, type Draft } from './draft.ts';
import { useOwnError } from './form.tsx';
import { Select, Switch, TextInput } from './inputs.tsx';
import { LinkInput } from './link-input.tsx';
import { PastedListInput } from './pasted-list-input.tsx';
import { ProjectInput } from './project-input.tsx';
import { ProjectTest } from './project-test.tsx';
import type { FieldProps, FieldsProps } from './props.ts';

interface Extras {
  /** Drawn after the main fields, and after the folded ones. */
  readonly children?: ReactNode;
  readonly more?: ReactNode;
  readonly foldLabel?: string;
}

/** Draws a manifest's settings. It knows kinds of field, and no connector or loop. */
export function Fields({ children, more, foldLabel, ...props }: FieldsProps & Extras): ReactNode {
  const draw = (field: Field) => <FieldInput key={field.key} {...props} field={field} />;
  const advanced = props.fields.filter((field) => field.advanced);
  return (
    <>
      {props.fields.filter((field) => !field.advanced).map(draw)}
      {children}
      {(advanced.length > 0 || more) && (
        <Fold summary={foldLabel ?? t('More options')}>
          <div className="fields">
            {advanced.map(draw)}
            {more}
          </div>
        </Fold>
      )}
    </>
  );
}

function FieldInput(props: FieldProps): ReactNode {
  const { field, draft, at, peek, update } = props;
  const value = draft.texts[field.key] ?? '';
  const onChange = (text: string) => update((now) => withText(now, field.key, text));
  const look = { label: t(field.label), help: field.help && t(field.help), path: `${at}.${field.key}` };
  const text = {
    ...look,
    value,
    onChange,
    example: field.example && t('e.g. {{example}}', { example: t(field.example) }),
  };

  switch (field.kind) {
    case 'text':
    case 'url':
      return <TextInput {...text} />;
    case 'link':
      // Without the link itself, which may be half typed.
      return peek ? (
        <LinkInput {...text} peek={() => peek(withText(draft, field.key, ''))} />
      ) : (
        <TextInput {...text} />
      );
    case 'number':
      return <TextInput {...text} isNumber />;
    case 'long-text':
      return <TextInput {...text} isLong />;
    case 'command':
    case 'lines':
    case 'variables':
      return (
        <TextInput
          {...text}
          isLong
          isCode
          help={look.help ?? (field.kind === 'command' ? undefined : t('One on each line.'))}
        />
      );
    case 'pasted-list':
      return <PastedListInput {...text} />;
    case 'folder': {
      const choose = async () => onChange((await api('app.chooseFolder', {})) ?? value);
      return <TextInput {...text}>{isDesktop && <Button label={t('Choose…')} run={choose} />}</TextInput>;
    }
    case 'switch':
      return <Switch {...look} value={value === 'true'} onChange={(isOn) => onChange(String(isOn))} />;
    case 'choice': {
      const choices = (field.choices ?? []).map((choice) => ({ ...choice, label: t(choice.label) }));
      const unchosen = value ? [] : [{ value: '', label: t('Choose…') }];
      return <Select {...look} value={value} onChange={onChange} choices={[...unchosen, ...choices]} />;
    }
    case 'accounts':
      return (
        <AccountsInput
          {...look}
          capabilities={field.capability ? [field.capability] : []}
          value={linesOf(value)}
          onChange={(ids) => onChange(ids.join('\n'))}
        />
      );
    case 'project':
      return <ProjectInput {...props} />;
    case 'list':
      return <ListInput {...props} />;
  }
}

function ListInput({ field, draft, at, accounts, isUntrusted, update }: FieldProps): ReactNode {
  const path = `${at}.${field.key}`;
  const fields = field.fields ?? [];
  const entries = draft.lists[field.key] ?? [];
  const isProjects = fields.some(({ kind }) => kind === 'project');
  const error = useOwnError(path);

  function change(next: (entries: readonly Draft[]) => Draft[]): void {
    update((now) => ({ ...now, lists: { ...now.lists, [field.key]: next(now.lists[field.key] ?? []) } }));
  }

  return (
    <fieldset className="field">
      <legend className="field-label">{t(field.label)}</legend>
      {entries.map((entry, index) => {
        const inner: FieldsProps = {
          fields,
          draft: entry,
          at: `${path}.${index}`,
          accounts,
          update: (next) =>
            change((all) => all.map((other) => (other.id === entry.id ? next(other) : other))),
        };
        const remove = () => change((all) => all.filter(({ id }) => id !== entry.id));
        return (
          <div className="entry fields" key={entry.id}>
            <Fields {...inner} foldLabel={isProjects ? t('Project options') : undefined}>
              {isProjects && !isUntrusted && hasTestCommand(fields) && <ProjectTest {...inner} />}
            </Fields>
            <span className="entry-remove">
              <Button label={t('Remove')} icon={Trash2} iconOnly look="quiet" run={remove} />
            </span>
          </div>
        );
      })}
      {error && <span className="field-error">{error}</span>}
      {field.help && <span className="field-help">{t(field.help)}</span>}
      <div hidden={entries.length >= (field.most ?? Infinity)}>
        <Button
          label={isProjects ? t('Add project') : t('Add')}
          icon={Plus}
          run={() => change((all) => [...all, draftOf(fields)])}
        />
      </div>
    </fieldset>
  );
}
