import { DAY, instant } from '../../core/basics.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { refuseEffect, type ClientContext } from '../client.ts';
import { canRemoveOne, findDraft, writeDraft } from './drafts.ts';
import { openFolder } from './folder.ts';
import { addLabel, findLabel } from './labels.ts';
import { createMailbox } from './mailbox.ts';
import { ImapSettings } from './manifest.ts';
import { createSession, type Visit } from './session.ts';

const PEEKED = 20;

export async function open(context: ClientContext): Promise<Connection> {
  const settings = ImapSettings.parse(context.settings);
  const session = createSession(context, settings);
  const mail = createMailbox(session, settings);
  return {
    mail,
    test: () =>
      session(async (visit) => {
        await openFolder(visit, 'inbox');
        return { identity: settings.address, missing: [], warnings: warningsFor(visit) };
      }),
    async peek({ from = instant(Date.now() - 2 * DAY), to }) {
      const { messages } = await mail.unread({ since: from, except: new Set(), limit: PEEKED });
      const items = messages
        .filter(({ receivedAt }) => to === undefined || Date.parse(receivedAt) < Date.parse(to))
        .map(({ subject, url, receivedAt }) => ({ title: subject, url, start: receivedAt }));
      return { items, errors: [] };
    },
    writer: {
      perform: (effect, key) =>
        session(async (visit) => {
          if (effect.kind === 'mail.label') return addLabel(visit, effect);
          return effect.kind === 'mail.draft'
            ? writeDraft(visit, effect, key)
            : refuseEffect(effect, context.account);
        }),
      lookUp: (effect, key) =>
        session(async (visit) => {
          if (effect.kind === 'mail.label') return findLabel(visit, effect);
          return effect.kind === 'mail.draft'
            ? findDraft(visit, effect, key)
            : refuseEffect(effect, context.account);
        }),
    },
  };
}

function warningsFor(visit: Visit): string[] {
  const { drafts, sent } = visit.folders;
  return [
    !drafts && t('This mailbox shows no Drafts folder, so Loop X cannot leave drafts in it.'),
    !sent && t('This mailbox shows no Sent folder, so Loop X cannot see what you have answered.'),
    !canRemoveOne(visit) &&
      t('This mail server cannot replace a draft safely, so edit drafts in your mail program.'),
  ].filter((warning) => warning !== false);
}
