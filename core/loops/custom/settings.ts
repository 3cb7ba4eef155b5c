import { z } from 'zod';
import { MailLabel } from '../../effects.ts';
import { applying, describeFields, field, Lines, LongText, ShortText, WebAddress } from '../../fields.ts';
import { phrase, series, t } from '../../i18n/index.ts';
import { Host } from '../../project-settings.ts';
import { SenderRules } from '../inbox-senders.ts';
import { CustomProject } from './project.ts';
import { Mode, MODES, Source, SOURCES } from './sources.ts';

const from = (...source: Source[]) => [{ source }];
const LISTS = from(...Source.exclude(['clock', 'tests']).options);
const Off = z.boolean().default(false);

const IssueLabel = ShortText.toLowerCase()
  .transform((name) => `loop:${name.replace(/^loop:\s*/, '').replace(/\s+/g, '-')}`)
  .refine((label) => /^loop:[a-z-]{1,40}$/.test(label), {
    error: () => t('A label holds up to 40 letters and dashes, such as loop:needs-info.'),
  });

const OwnMailLabel = ShortText.transform((name) => `Loop/${name.replace(/^loop\s*\/\s*/i, '')}`).refine(
  (label) => MailLabel.safeParse(label).success,
  { error: () => t('A label holds up to 40 letters, digits, spaces and dashes, such as Loop/Invoices.') },
);

/** Each setting by itself. `CustomSettings` adds the rules between them. */
export const CustomFields = z.strictObject({
  source: field(Source.default('clock'), {
    kind: 'choice',
    label: phrase('Source'),
    help: phrase('Each new item is handed to the agent once. With nothing new, no model is called.'),
    choices: Source.options.map((value) => ({ value, label: SOURCES[value].label })),
  }),
  mode: field(Mode.default('sealed'), {
    kind: 'choice',
    label: phrase('Mode'),
    choices: Mode.options.map((value) => ({ value, label: MODES[value] })),
  }),
  command: field(LongText.default(''), {
    kind: 'command',
    label: phrase('Command'),
    help: phrase(
      'It runs in a sandbox, and prints one item a line: plain text, or JSON with an id and a title.',
    ),
    example: 'git grep -h FIXME || true',
    when: from('command'),
  }),
  commandHosts: field(z.array(Host).max(100).default([]), {
    kind: 'lines',
    label: phrase('Hosts that the command may reach'),
    example: 'api.example.com',
    when: from('command'),
  }),
  query: field(ShortText.default(''), { kind: 'text', label: phrase('Search for'), when: from('search') }),
  addresses: field(z.array(WebAddress).max(50).default([]), {
    kind: 'lines',
    label: phrase('Addresses of the pages'),
    when: from('pages'),
  }),
  whose: field(z.enum(['to-review', 'mine']).default('to-review'), {
    kind: 'choice',
    label: phrase('Which ones'),
    choices: [
      { value: 'to-review', label: phrase('Those that await your review') },
      { value: 'mine', label: phrase('Your own') },
    ],
    when: from('changes'),
  }),
  inProjects: field(Lines.max(100).default([]), {
    kind: 'lines',
    label: phrase('Only in these projects'),
    example: 'group/app',
    when: [...from('issues'), { source: ['changes', 'ci', 'tags'], mode: ['sealed'] }],
  }),
  withLabel: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Only issues with this label'),
    when: from('issues'),
  }),
  senders: field(SenderRules.default([]), {
    kind: 'lines',
    label: phrase('Only from these senders'),
    help: phrase('Addresses or domains. Senders that an inbox loop excludes are always left out.'),
    example: 'example.com',
    when: from('mail'),
  }),
  hoursAhead: field(z.int().min(1).max(744).default(24), {
    kind: 'number',
    label: phrase('Hours to look ahead'),
    when: from('calendar'),
  }),
  withWords: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Only titles with one of these words'),
    when: LISTS,
  }),
  withoutWords: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Skip titles with any of these words'),
    advanced: true,
    when: LISTS,
  }),
  projects: field(
    z
      .array(CustomProject)
      .max(1, { error: () => t('A custom loop works in one project. Add a loop for each.') })
      .default([]),
    {
      kind: 'list',
      label: phrase('Project to work in'),
      most: 1,
      fields: describeFields(CustomProject),
      when: [...from('command', 'tests'), { mode: ['full'] }],
    },
  ),
  openChange: field(Off, {
    kind: 'switch',
    label: phrase('Open a merge request'),
    help: phrase('Only after the project’s checks have passed and a second agent has agreed.'),
    when: [{ mode: ['full'] }],
  }),
  comment: field(Off, { kind: 'switch', label: phrase('Comment on the issue'), when: from('issues') }),
  issueLabels: field(z.array(IssueLabel).max(20).default([]), {
    kind: 'lines',
    label: phrase('Labels that it may add to the issue'),
    example: 'loop:needs-info',
    when: [{ source: ['issues'], openChange: ['false'] }],
  }),
  draftReview: field(Off, {
    kind: 'switch',
    label: phrase('Leave a draft review that only you can see'),
    when: [{ source: ['changes'], openChange: ['false'] }],
  }),
  mailLabels: field(z.array(OwnMailLabel).max(20).default([]), {
    kind: 'lines',
    label: phrase('Labels that it may add to the mail'),
    example: 'Loop/Invoices',
    when: from('mail'),
  }),
  draftReply: field(Off, {
    kind: 'switch',
    label: phrase('Leave a reply in your Drafts'),
    when: from('mail'),
  }),
  check: field(LongText.default(''), {
    kind: 'command',
    label: phrase('Command that checks each answer'),
    help: phrase(
      'It reads the answer as JSON, in a sandbox with no network. If it fails, nothing is written.',
    ),
    advanced: true,
    when: [{ openChange: ['false'] }],
  }),
  maxItems: field(z.int().min(1).max(100).default(10), {
    kind: 'number',
    label: phrase('Items in one run'),
    help: phrase('The rest wait for the next run.'),
    advanced: true,
    when: LISTS,
  }),
  agentMinutes: field(z.number().positive().max(240).default(20), {
    kind: 'number',
    label: phrase('Minutes the agent gets for one item'),
    advanced: true,
  }),
});
export type CustomSettings = z.infer<typeof CustomFields>;

export const CUSTOM_FIELDS = describeFields(CustomFields);

export const CustomSettings = CustomFields.superRefine((settings, context) => {
  const [path, message] = wrongMode(settings) ?? strayField(settings) ?? missingField(settings) ?? [];
  if (path) context.addIssue({ code: 'custom', path: path.split('.'), message });
});

type Mistake = readonly [path: string, message: string] | undefined;

function wrongMode({ source, mode }: CustomSettings): Mistake {
  const { label, modes } = SOURCES[source];
  if (modes.includes(mode)) return undefined;
  const values = { source: t(label), modes: series(modes.map((each) => t(MODES[each]))) };
  return [
    'mode',
    mode === 'research'
      ? t(
          '“{{source}}” may be private, so it cannot go to an agent that searches the web. Use: {{modes}}.',
          values,
        )
      : t(
          '“{{source}}” is yours alone, so it cannot go to an agent that works on code. Use: {{modes}}.',
          values,
        ),
  ];
}

/** A setting that would be ignored is refused, so that none seems to hold when it does not. */
function strayField(settings: Readonly<Record<string, unknown>>): Mistake {
  const own = applying(CUSTOM_FIELDS, settings);
  const stray = CUSTOM_FIELDS.find(
    (one) => !own.includes(one) && JSON.stringify(settings[one.key]) !== JSON.stringify(one.default),
  );
  return (
    stray && [stray.key, t('“{{name}}” does not go with the other settings. Clear it.', { name: stray.key })]
  );
}

function missingField(settings: CustomSettings): Mistake {
  const { source, mode, openChange } = settings;
  const [project] = settings.projects;
  if (source === 'command' && !settings.command)
    return ['command', t('Give the command that prints the items.')];
  if (source === 'search' && !settings.query) return ['query', t('Say what to search for.')];
  if (source === 'pages' && settings.addresses.length === 0)
    return ['addresses', t('Give at least one page.')];
  if (!project && (source === 'tests' || mode === 'full'))
    return ['projects', t('Add the project to work in.')];
  if (!project && (source === 'ci' || source === 'tags') && settings.inProjects.length === 0)
    return ['inProjects', t('Name at least one project.')];
  if (!project?.test && (source === 'tests' || openChange))
    return ['projects.0.test', t('Give the project’s test command.')];
  return undefined;
}
