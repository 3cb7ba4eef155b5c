import { z } from 'zod';
import { IssueLabel } from '../../core/effects.ts';
import { field } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { ApiAddress, Token } from '../../core/secret-fields.ts';

export const UPLOADS = 'https://uploads.linear.app';

export const LinearSettings = z.strictObject({
  url: field(ApiAddress.transform((url) => url.replace(/\/graphql$/, '')).default('https://api.linear.app'), {
    kind: 'url',
    label: phrase('API address'),
    help: phrase('Change it only if you reach Linear through a gateway.'),
    advanced: true,
  }),
  uploadsUrl: field(ApiAddress.default(UPLOADS), {
    kind: 'url',
    label: phrase('Address of uploaded files'),
    help: phrase('Change it only if you reach Linear through a gateway.'),
    advanced: true,
  }),
});

/** One GraphQL request. Its text is fixed, and outside values travel only as variables. */
export interface Operation<Variables> {
  readonly access: Route['access'];
  readonly query: string;
  readonly variables: z.ZodType<Variables>;
}

function operation<Shape extends z.ZodRawShape>(
  access: Route['access'],
  query: string,
  variables: Shape,
): Operation<z.infer<z.ZodObject<Shape, z.core.$strict>>> {
  return { access, query: query.replace(/\s+/g, ' '), variables: z.strictObject(variables) };
}

const id = z.string();
const after = z.string().optional();

const PAGE = 'pageInfo { hasNextPage endCursor }';
/** A new comment need not change `updatedAt`, so both ends of the thread are part of an issue's version. */
const ISSUE = `id identifier title description url createdAt updatedAt archivedAt
  creator { displayName } team { id visibility } state { type } labels(first: 50) { nodes { name } }
  head: comments(first: 1) { nodes { id } } tail: comments(last: 1) { nodes { id } }`;
const MINE =
  'assignee: { isMe: { eq: true } }, state: { type: { nin: ["completed", "canceled", "duplicate"] } }';

/** All that Loop X can ask of Linear. The transport refuses any other text. */
export const OPERATIONS = {
  viewer: operation('read', 'query Viewer { viewer { id name organization { name urlKey } } }', {}),
  teams: operation(
    'read',
    `query Teams($after: String) { teams(first: 100, after: $after) { nodes { id key name } ${PAGE} } }`,
    { after },
  ),
  assigned: operation(
    'read',
    `query Assigned($team: ID!, $after: String) {
      issues(first: 50, after: $after, filter: { team: { id: { eq: $team } }, ${MINE} }) { nodes { ${ISSUE} } ${PAGE} } }`,
    { team: id, after },
  ),
  allAssigned: operation(
    'read',
    `query AllAssigned($after: String) {
      issues(first: 50, after: $after, filter: { ${MINE} }) { nodes { ${ISSUE} } ${PAGE} } }`,
    { after },
  ),
  issue: operation('read', `query Issue($id: String!) { issue(id: $id) { ${ISSUE} } }`, { id }),
  comments: operation(
    'read',
    `query Comments($id: String!, $after: String) { issue(id: $id) { comments(first: 100, after: $after) {
      nodes { id body url createdAt user { id displayName app } externalUser { displayName } botActor { name } } ${PAGE} } } }`,
    { id, after },
  ),
  labels: operation(
    'read',
    `query Labels($name: String!) {
      issueLabels(first: 250, filter: { name: { eqIgnoreCase: $name } }) { nodes { id team { id } } } }`,
    { name: IssueLabel },
  ),
  comment: operation(
    'issue.comment',
    `mutation Comment($id: String!, $issue: String!, $body: String!) {
      commentCreate(input: { id: $id, issueId: $issue, body: $body }) { comment { url } } }`,
    // Linear turns the address of a profile into a mention.
    { id, issue: id, body: z.string().refine((text) => !/\/profiles\//i.test(text)) },
  ),
  createLabel: operation(
    'issue.label',
    `mutation CreateLabel($name: String!, $team: String!) {
      issueLabelCreate(input: { name: $name, teamId: $team }) { issueLabel { id } } }`,
    { name: IssueLabel, team: id },
  ),
  addLabel: operation(
    'issue.label',
    'mutation AddLabel($issue: String!, $label: String!) { issueAddLabel(id: $issue, labelId: $label) { success } }',
    { issue: id, label: id },
  ),
};

export const linear: ConnectorManifest<typeof LinearSettings> = {
  type: 'linear',
  name: phrase('Linear'),
  summary: phrase('Issues in Linear, worked on in a repository on your code host.'),
  capabilities: ['issues'],
  settings: LinearSettings,
  secret: { label: phrase('API key'), schema: Token },
  guide: [
    phrase('In Linear, open Settings, then Security & access, and choose New API key.'),
    phrase('Give it Read and Write, for the teams that Loop X should work in, and paste it here.'),
    phrase(
      'Loop X can only comment and add its own labels with it. It cannot move, assign or delete an issue.',
    ),
  ],
  effects: ['issue.comment', 'issue.label'],
  routes: [
    ...Object.values(OPERATIONS).map(({ access, query, variables }): Route => ({
      method: 'POST',
      path: '/graphql',
      access,
      body: z.strictObject({ query: z.literal(query), variables }),
    })),
    { method: 'GET', path: '/:workspace/:file', access: 'read' },
    { method: 'GET', path: '/:workspace/:folder/:file', access: 'read' },
  ],
};
