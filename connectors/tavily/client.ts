import { z } from 'zod';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import type { ClientContext } from '../client.ts';
import type { Reply } from '../http/exchange.ts';
import { jsonIn, unreadable } from '../http/problems.ts';
import { createTransport } from '../http/transport.ts';
import { Results, searchConnection, timeRange } from '../search/open.ts';
import { TavilySettings } from './manifest.ts';

const LONGEST_QUERY = 400;
const MOST_RESULTS = 20;
/** The plan's limit, and the limit on paying as you go. */
const OUT_OF_CREDITS = [432, 433];

const Answer = z.object({ results: Results });

export async function open(context: ClientContext): Promise<Connection> {
  const { url } = TavilySettings.parse(context.settings);
  const key = await context.secret();
  const headers = { authorization: `Bearer ${key}` };
  const transport = createTransport(context, { base: url, headers, secrets: [key], explain });

  return searchConnection(url, {
    async search(query, { days, limit }) {
      const body = JSON.stringify({
        query: clip(query, LONGEST_QUERY),
        search_depth: 'basic',
        max_results: Math.min(limit, MOST_RESULTS),
        time_range: timeRange(days),
      });
      const reply = await transport.send({ method: 'POST', url: `${url}/search`, body, onlyReads: true });
      const answer = Answer.safeParse(jsonIn(reply)).data;
      if (answer) return answer.results.slice(0, limit);
      throw transport.error(unreadable(reply));
    },
  });
}

function explain({ status }: Reply, usual: Problem): Problem {
  if (OUT_OF_CREDITS.includes(status)) {
    return {
      kind: 'forbidden',
      message: t('The Tavily account has spent its credits.'),
      fix: t('Raise its limit at app.tavily.com, or take it off the loop to use the agent’s own search.'),
    };
  }
  if (usual.kind !== 'signed-out' && usual.kind !== 'forbidden') return usual;
  return {
    kind: usual.kind,
    message: t('Tavily does not accept the API key.'),
    fix: t('Copy a key from app.tavily.com and save it in the account.'),
  };
}
