import { z } from 'zod';
import type { ClientContext } from '../../connectors/client.ts';
import { jsonIn, unexpectedAnswer } from '../../connectors/http/problems.ts';
import { createTransport } from '../../connectors/http/transport.ts';
import type { FeedContent } from '../../core/capabilities/feeds.ts';
import type { Connection } from '../../core/connector.ts';
import { toProblem } from '../../core/problem.ts';
import { StatuspageSettings } from './manifest.ts';

const Incident = z.object({
  id: z.string(),
  name: z.string(),
  shortlink: z.string(),
  incident_updates: z.array(z.object({ body: z.string() })),
});
const Answer = z.object({ page: z.object({ name: z.string() }), incidents: z.array(Incident) });

export async function open(context: ClientContext): Promise<Connection> {
  const { url } = StatuspageSettings.parse(context.settings);
  const transport = createTransport(context, { base: url });

  async function incidents(): Promise<FeedContent> {
    const reply = await transport.send({ url: `${url}/api/v2/incidents/unresolved.json` });
    const answer = Answer.safeParse(jsonIn(reply)).data;
    // An answer that cannot be read must never pass for "no incidents".
    if (!answer) throw transport.error(unexpectedAnswer(reply.url.host));
    const entries = answer.incidents.map(({ id, name, shortlink, incident_updates: [latest] }) => ({
      id,
      title: name,
      url: shortlink,
      summary: latest?.body ?? '',
    }));
    return { title: answer.page.name, entries, omitted: 0 };
  }

  return {
    test: async () => ({ identity: (await incidents()).title, missing: [], warnings: [] }),
    peek: async () => ({ items: [...(await incidents()).entries], errors: [] }),
    feeds: {
      addresses: [url],
      read: () =>
        incidents().then(
          (content) => [{ feed: url, ...content, validators: {} }],
          (error: unknown) => [{ feed: url, problem: toProblem(error) }],
        ),
    },
  };
}
