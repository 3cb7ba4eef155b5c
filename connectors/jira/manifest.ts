import { z } from 'zod';
import { IssueLabel } from '../../core/effects.ts';
import { field, ShortText } from '../../core/fields.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress, Token } from '../../core/secret-fields.ts';

export const JiraSettings = z.strictObject({
  url: field(
    ApiAddress.transform((url) => new URL(url).origin),
    {
      kind: 'url',
      label: phrase('Jira site'),
      help: phrase('The address of any page of your Jira Cloud site.'),
      example: 'https://example.atlassian.net',
    },
  ),
  email: field(
    ShortText.regex(/^[^\s@:]+@[^\s@:]+$/, {
      error: () => t('Enter the address that you sign in to Atlassian with.'),
    }),
    {
      kind: 'text',
      label: phrase('Atlassian e-mail address'),
      example: 'you@example.com',
    },
  ),
});
export type JiraSettings = z.infer<typeof JiraSettings>;

/** The comment properties that hold Loop X's marker, and that keep a comment from a service project's customers. */
export const MARKER_PROPERTY = 'loopx';
export const SERVICE_PROPERTY = 'sd.public.comment';

/** Text and its layout. A mention, an image, a smart link or a macro has no place in it. */
const Harmless = z.strictObject({
  type: z.enum([
    'paragraph',
    'heading',
    'bulletList',
    'orderedList',
    'listItem',
    'codeBlock',
    'blockquote',
    'rule',
    'hardBreak',
    'text',
  ]),
  text: z.string().optional(),
  attrs: z.strictObject({ level: z.int(), order: z.int(), language: z.string() }).partial().optional(),
  marks: z
    .array(
      z.strictObject({
        type: z.enum(['strong', 'em', 'code', 'link']),
        attrs: z.strictObject({ href: z.string() }).optional(),
      }),
    )
    .optional(),
  get content() {
    return z.array(Harmless).optional();
  },
});
export type Harmless = z.infer<typeof Harmless>;

const NewComment = z.strictObject({
  body: z.strictObject({ type: z.literal('doc'), version: z.literal(1), content: z.array(Harmless) }),
  visibility: z.strictObject({ type: z.enum(['role', 'group']), value: z.string() }).optional(),
  properties: z.array(z.strictObject({ key: z.enum([MARKER_PROPERTY, SERVICE_PROPERTY]), value: z.json() })),
});

const AddLabel = z.strictObject({
  update: z.strictObject({ labels: z.tuple([z.strictObject({ add: IssueLabel })]) }),
});

const read = (path: string): Route => ({ method: 'GET', path: `/rest/api/3${path}`, access: 'read' });

export const jira: ConnectorManifest<typeof JiraSettings> = {
  type: 'jira',
  name: phrase('Jira'),
  summary: phrase('Issues in Jira Cloud, worked on in a repository on your code host.'),
  capabilities: ['issues'],
  settings: JiraSettings,
  secret: { label: phrase('API token'), schema: Token },
  guide: [
    phrase('Open id.atlassian.com, then Security, then Create and manage API tokens.'),
    phrase('Choose Create API token, the kind without scopes, and paste it here.'),
    phrase(
      'Loop X can only comment and add its own labels with it. It cannot move, assign or delete an issue.',
    ),
  ],
  effects: ['issue.comment', 'issue.label'],
  routes: [
    read('/myself'),
    read('/mypermissions'),
    read('/project/search'),
    read('/project/:project'),
    read('/search/jql'),
    read('/issue/:issue'),
    read('/issue/:issue/comment'),
    read('/attachment/content/:attachment'),
    { method: 'POST', path: '/rest/api/3/issue/:issue/comment', access: 'issue.comment', body: NewComment },
    { method: 'PUT', path: '/rest/api/3/issue/:issue', access: 'issue.label', body: AddLabel },
  ],
};
