import { json, serveOnLoopback, type Exchange, type Reply } from '../loopback.ts';
import { adf, isValidAdf } from './adf.ts';

const EMAIL = 'owner@example.com';
const TOKEN = ['stand', 'in', 'jira', '7c41d2e9'].join('-');
const PROJECT = { id: '10000', key: 'ENG', name: 'Engineering' };
const QUERY =
  /^(?:project = (\d+) AND )?assignee = currentUser\(\) AND statusCategory != Done ORDER BY created ASC$/;
/** Jira may give fewer than were asked for. */
const PAGE = 50;

const user = (name) => ({
  accountId: `id-${name}`,
  displayName: name,
  accountType: name === 'bot' ? 'app' : 'atlassian',
});
const refusal = (status, message) => json(status, { errorMessages: [message], errors: {} });
const asDocument = (body) => (typeof body === 'string' ? adf(body) : body);

/** A stand-in for Jira Cloud's REST API 3, written from its documentation, with the one project ENG. */
export async function startJira() {
  const issues = [];
  const files = [];
  const site = { tokenHasExpired: false, lacks: [] };
  let ticks = 0;
  const now = () => new Date(Date.UTC(2026, 0, 1) + ++ticks * 1000).toISOString().replace('Z', '+0100');

  function addIssue({ title, body = '', assignee = 'owner', labels = [], confidential = false }) {
    const created = now();
    const issue = {
      key: `ENG-${issues.length + 1}`,
      url: `${server.origin}/browse/ENG-${issues.length + 1}`,
      title,
      description: asDocument(body),
      assignee,
      labels: [...labels],
      confidential,
      done: false,
      takesLabels: true,
      created,
      updated: created,
      comments: [],
      change: (fields) => void Object.assign(issue, fields, { updated: now() }),
      comment(by, text, { properties = [], visibility, jsdPublic = true } = {}) {
        const id = `${++ticks}`;
        issue.comments.push({
          id,
          author: user(by),
          body: asDocument(text),
          created: now(),
          visibility,
          jsdPublic,
          properties,
        });
        issue.change({});
        return issue.comments.at(-1);
      },
      attach: (filename, bytes) => void files.push({ id: `${files.length}`, filename, bytes, issue }),
    };
    issues.push(issue);
    return issue;
  }

  function view(issue, wanted = '') {
    const all = {
      project: PROJECT,
      summary: issue.title,
      description: issue.description,
      reporter: user('teammate'),
      labels: issue.labels,
      security: issue.confidential ? { id: '1', name: 'Staff' } : null,
      status: { statusCategory: { key: issue.done ? 'done' : 'new' } },
      created: issue.created,
      updated: issue.updated,
      attachment: files.filter((file) => file.issue === issue).map(({ id, filename }) => ({ id, filename })),
    };
    return { key: issue.key, fields: Object.fromEntries(wanted.split(',').map((name) => [name, all[name]])) };
  }

  function search({ jql, fields, nextPageToken = '0' }): Reply {
    const [matched, project = PROJECT.id] = QUERY.exec(jql) ?? [];
    if (!matched) return refusal(400, 'Error in the JQL Query.');
    const mine = issues.filter(
      ({ assignee, done }) => assignee === 'owner' && !done && project === PROJECT.id,
    );
    const end = Number(nextPageToken) + PAGE;
    const page = mine.slice(end - PAGE, end).map((issue) => view(issue, fields));
    return json(200, {
      issues: page,
      isLast: end >= mine.length,
      ...(end < mine.length && { nextPageToken: `${end}` }),
    });
  }

  function onIssue(issue, route, query, sent): Reply {
    if (route === 'GET') return json(200, view(issue, query.fields));
    if (route === 'PUT') {
      if (!issue.takesLabels)
        return json(400, { errorMessages: [], errors: { labels: "Field 'labels' cannot be set." } });
      issue.change({ labels: [...new Set([...issue.labels, ...sent.update.labels.map(({ add }) => add)])] });
      return { status: 204 };
    }
    if (route === 'POST comment') {
      if (!isValidAdf(sent.body)) return refusal(400, 'INVALID_INPUT');
      const jsdPublic = !sent.properties?.some(
        ({ key, value }) => key === 'sd.public.comment' && value.internal,
      );
      return json(201, issue.comment('owner', sent.body, { ...sent, jsdPublic }));
    }
    if (route !== 'GET comment') return refusal(405, 'Not allowed.');
    const startAt = Number(query.startAt ?? 0);
    const comments = issue.comments.slice(startAt, startAt + PAGE).map((comment) => ({
      ...comment,
      properties: query.expand === 'properties' ? comment.properties : undefined,
    }));
    return json(200, { comments, startAt, maxResults: PAGE, total: issue.comments.length });
  }

  function answer({ request, method, url, body }: Exchange): Reply {
    const [section, name, below] = url.pathname.replace('/rest/api/3/', '').split('/');
    const query = Object.fromEntries(url.searchParams);
    if (site.tokenHasExpired || request.headers.authorization !== `Basic ${btoa(`${EMAIL}:${TOKEN}`)}`) {
      const asStranger =
        section === 'search'
          ? json(200, { issues: [], isLast: true })
          : refusal(section === 'myself' ? 401 : 404, 'No access.');
      return {
        ...asStranger,
        headers: { ...asStranger.headers, 'x-seraph-loginreason': 'AUTHENTICATED_FAILED' },
      };
    }
    if (section === 'myself') return json(200, user('owner'));
    if (section === 'mypermissions') {
      const held = query.permissions
        .split(',')
        .map((key) => [key, { havePermission: !site.lacks.includes(key) }]);
      return json(200, { permissions: Object.fromEntries(held) });
    }
    if (section === 'search')
      return name === 'jql' ? search(query) : refusal(410, 'This API has been removed.');
    if (section === 'project' && name === 'search')
      return json(200, {
        values: 'eng engineering'.includes((query.query ?? '').toLowerCase()) ? [PROJECT] : [],
      });
    if (section === 'project' && [PROJECT.id, PROJECT.key].includes(name)) return json(200, PROJECT);
    if (section === 'attachment' && files[below]) return { status: 200, body: files[below].bytes };
    const issue = section === 'issue' && issues.find(({ key }) => key === name);
    if (!issue) return refusal(404, 'It does not exist or you do not have permission to see it.');
    return onIssue(
      issue,
      [method, below].join(' ').trim(),
      query,
      body.length > 0 && JSON.parse(body.toString()),
    );
  }

  const server = await serveOnLoopback(answer);
  return {
    ...server,
    site,
    addIssue,
    account: { settings: { url: server.origin, email: EMAIL }, secret: TOKEN },
  };
}
