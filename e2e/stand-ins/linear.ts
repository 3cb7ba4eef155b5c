import { randomUUID } from 'node:crypto';
import { json, serveOnLoopback, type Exchange, type Reply } from './loopback.ts';

const KEY = ['stand', 'in', 'linear', '5be0a7f3'].join('-');
const UUID_4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

const failure = (status, code, message, headers?) =>
  json(status, { data: null, errors: [{ message, extensions: { code } }] }, headers);
const notFound = () => failure(200, 'INPUT_ERROR', 'Entity not found: Issue');

/** Newest first, as Linear lists. */
function connection(all, { after = '0' }, size = 50) {
  const end = Number(after) + size;
  return {
    nodes: all.toReversed().slice(end - size, end),
    pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` },
  };
}

/**
 * A stand-in for Linear's API, written from its documentation, with the one team ENG. It tells operations
 * by their names and does not check their text against Linear's schema.
 */
export async function startLinear() {
  const team = { id: randomUUID(), key: 'ENG', name: 'Engineering', visibility: 'public' };
  const issues = [];
  const labels = [];
  const uploads = new Map();
  const next: Reply[] = [];
  let ticks = 0;
  const now = () => new Date(Date.UTC(2026, 0, 1) + ++ticks * 1000).toISOString();

  function addIssue({ title, body = '', assignee = 'owner', labels: names = [] }) {
    const identifier = `ENG-${issues.length + 1}`;
    const createdAt = now();
    const issue = {
      id: randomUUID(),
      identifier,
      url: `https://linear.app/acme/issue/${identifier}/${title.toLowerCase().replace(/\W+/g, '-')}`,
      title,
      description: body || null,
      assignee,
      labels: [...names],
      state: { type: 'unstarted' },
      createdAt,
      updatedAt: createdAt,
      comments: [],
      change: (fields) => void Object.assign(issue, fields, { updatedAt: now() }),
      /** `customer` writes through an integration, and has no account. */
      comment(by, text, id = randomUUID()) {
        issue.comments.push({
          id,
          body: text,
          url: `${issue.url}#comment-${id.slice(0, 8)}`,
          createdAt: now(),
          user: by === 'bot' || by === 'customer' ? null : { id: by, displayName: by, app: false },
          externalUser: by === 'customer' ? { displayName: by } : null,
          botActor: by === 'bot' || by === 'customer' ? { name: 'Integration' } : null,
        });
        return issue.comments.at(-1);
      },
    };
    issues.push(issue);
    return issue;
  }

  const view = ({ comments, labels: names, ...issue }) => ({
    ...issue,
    team,
    creator: { displayName: 'teammate' },
    labels: { nodes: names.map((name) => ({ name })) },
    head: { nodes: comments.slice(-1).map(({ id }) => ({ id })) },
    tail: { nodes: comments.slice(0, 1).map(({ id }) => ({ id })) },
  });
  const data = (value) => json(200, { data: value });
  const on = (name, act) => {
    const issue = issues.find(({ id, identifier }) => id === name || identifier === name);
    return issue ? act(issue) : notFound();
  };
  const assigned = ({ team: id = team.id, ...page }) => {
    const mine = issues.filter(
      ({ assignee, state }) => assignee === 'owner' && state.type === 'unstarted' && id === team.id,
    );
    return data({ issues: connection(mine.map(view), page) });
  };

  const operations = {
    Viewer: () =>
      data({ viewer: { id: 'owner', name: 'owner', organization: { name: 'Acme', urlKey: 'acme' } } }),
    Teams: (page) => data({ teams: connection([team], page) }),
    Assigned: assigned,
    AllAssigned: assigned,
    Issue: ({ id }) => on(id, (issue) => data({ issue: view(issue) })),
    Comments: ({ id, ...page }) =>
      on(id, ({ comments }) => data({ issue: { comments: connection(comments, page, 100) } })),
    Labels: ({ name }) => data({ issueLabels: { nodes: labels.filter((label) => label.name === name) } }),
    Comment: ({ id, issue: name, body }) =>
      on(name, (issue) => {
        const isTaken = issues.some(({ comments }) => comments.some((comment) => comment.id === id));
        if (isTaken || !UUID_4.test(id)) return failure(400, 'INPUT_ERROR', 'Argument Validation Error');
        return data({ commentCreate: { comment: issue.comment('owner', body, id) } });
      }),
    CreateLabel({ name, team: id }) {
      if (labels.some((label) => label.name === name))
        return failure(400, 'INPUT_ERROR', 'Duplicate label name');
      labels.push({ id: randomUUID(), name, team: { id } });
      return data({ issueLabelCreate: { issueLabel: labels.at(-1) } });
    },
    AddLabel: ({ issue: name, label }) =>
      on(name, (issue) => {
        issue.change({ labels: [...new Set([...issue.labels, labels.find(({ id }) => id === label).name])] });
        return data({ issueAddLabel: { success: true } });
      }),
  };

  let losesAnswer = false;
  function answer({ request, method, url, body }: Exchange): Reply {
    if (request.headers.authorization !== KEY)
      return failure(400, 'AUTHENTICATION_ERROR', 'Authentication required');
    if (method === 'GET')
      return uploads.has(url.pathname) ? { status: 200, body: uploads.get(url.pathname) } : { status: 404 };
    const { query, variables } = JSON.parse(body.toString());
    const [, kind, name] = /^(query|mutation) (\w+)/.exec(query);
    const reply = next.shift() ?? operations[name](variables);
    if (kind !== 'mutation' || !losesAnswer) return reply;
    losesAnswer = false;
    return failure(200, 'INTERNAL_SERVER_ERROR', 'Internal server error');
  }

  const server = await serveOnLoopback(answer);
  return {
    ...server,
    team,
    addIssue,
    account: { settings: { url: server.origin, uploadsUrl: server.origin }, secret: KEY },
    upload(bytes) {
      const path = `/${randomUUID()}/${randomUUID()}/${randomUUID()}`;
      uploads.set(path, bytes);
      return `https://uploads.linear.app${path}`;
    },
    /** The next mutation is stored, and then answered with an error inside HTTP 200. */
    loseAnswer: () => void (losesAnswer = true),
    limitNextRequest(until: number) {
      const headers = { 'x-ratelimit-requests-remaining': '0', 'x-ratelimit-requests-reset': `${until}` };
      next.push(failure(400, 'RATELIMITED', 'Rate limit exceeded', headers));
    },
  };
}
