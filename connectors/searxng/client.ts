import { z } from 'zod';
import type { SearchResult } from '../../core/capabilities/search.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { clip, stripControls } from '../../core/text/plain.ts';
import type { ClientContext } from '../client.ts';
import type { Reply } from '../http/exchange.ts';
import { jsonIn, unreadable } from '../http/problems.ts';
import { createTransport } from '../http/transport.ts';
import { Results, searchConnection, timeRange } from '../search/open.ts';
import { SearxngSettings } from './manifest.ts';

/** At the start of a word these choose an engine, a language or a time-out, or redirect to another site. */
const COMMAND_MARKS = /(?<=^|\s)[!?:<]+/g;

const Answer = z.object({
  results: Results,
  /** Each is an engine's name and what went wrong. */
  unresponsive_engines: z.array(z.unknown()).default([]),
});

export async function open(context: ClientContext): Promise<Connection> {
  const { url } = SearxngSettings.parse(context.settings);
  const transport = createTransport(context, { base: url, explain });

  async function ask(query: string, range?: string): Promise<SearchResult[]> {
    const q = query.replace(COMMAND_MARKS, '');
    const parameters = new URLSearchParams({ q, format: 'json', ...(range && { time_range: range }) });
    const reply = await transport.send({ url: `${url}/search?${parameters.toString()}` });
    const answer = Answer.safeParse(jsonIn(reply)).data;
    if (!answer) throw transport.error(unreadable(reply));
    if (answer.results.length > 0 || answer.unresponsive_engines.length === 0) return answer.results;
    throw transport.error(deadEngines(reply.url.host, answer.unresponsive_engines));
  }

  return searchConnection(url, {
    async search(query, { days, limit }) {
      const range = timeRange(days);
      const recent = await ask(query, range);
      // An engine that cannot limit by time is left out without a word, so nothing may have been asked.
      return (range && recent.length === 0 ? await ask(query) : recent).slice(0, limit);
    },
  });
}

function deadEngines(host: string, engines: readonly unknown[]): Problem {
  const names = engines.map((engine) => String([engine].flat()[0])).toSorted();
  return {
    kind: 'bad-answer',
    message: t('{{host}} found nothing, and these engines behind it did not answer: {{names}}.', {
      host,
      names: clip(stripControls(names.join(', ')), 200),
    }),
    fix: t('Check that the server reaches the internet, or turn on other engines in its settings.yml.'),
  };
}

function explain({ status, url }: Reply, usual: Problem): Problem {
  if (status !== 403) return usual;
  return {
    kind: 'forbidden',
    message: t('{{host}} refuses to answer in JSON.', { host: url.host }),
    fix: t('In SearXNG’s settings.yml, add json to the list under search.formats, and restart it.'),
  };
}
