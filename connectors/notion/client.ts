import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Connection, Peek } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { refuseEffect, type ClientContext } from '../client.ts';
import { fileDigest, findDigest } from './filing.ts';
import { pageAt, PageReply } from './pages.ts';
import { openSession, type Session } from './session.ts';

const Me = z.object({
  name: z.string().nullish(),
  bot: z.object({ workspace_name: z.string().nullish() }).optional(),
});

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  return {
    test: () => test(session),
    peek: () => peek(session),
    pages: { pageAt: (url) => pageAt(session, url) },
    writer: {
      perform: async (effect, key) =>
        effect.kind === 'message.send'
          ? fileDigest(session, effect.digest, key)
          : refuseEffect(effect, context.account),
      lookUp: async (effect, key) =>
        effect.kind === 'message.send'
          ? findDigest(session, effect.digest, key)
          : refuseEffect(effect, context.account),
    },
  };
}

async function test(session: Session): ReturnType<Connection['test']> {
  const { name, bot } = await session.read(Me, session.api.users.me({}));
  const identity = [name, bot?.workspace_name].filter(Boolean).join(', ') || session.host;
  if (session.parent) {
    // Only a write shows that the integration may insert content.
    const summary = t('Digests will be filed beside this page.');
    await fileDigest(
      session,
      { title: t('Loop X is connected'), summary, sections: [], urgency: 'routine' },
      randomUUID(),
    );
    return { identity, missing: [], warnings: [] };
  }
  const warnings = [t('With no page for digests, this account only reads.')];
  if ((await peek(session)).items.length === 0)
    warnings.push(t('No page is shared with the integration yet.'));
  return { identity, missing: [], warnings };
}

async function peek({ api, read }: Session): Promise<Peek> {
  const call = api.search({
    filter: { property: 'object', value: 'page' },
    sort: { timestamp: 'last_edited_time', direction: 'descending' },
    page_size: 25,
  });
  const { results } = await read(z.object({ results: z.array(PageReply) }), call);
  return { items: results.map(({ title, url }) => ({ title, url })), errors: [] };
}
