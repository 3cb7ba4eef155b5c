import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { readMergeRequest, referenceOf, toChangeRequest } from './merge-requests.ts';
import { NoteReply } from './replies.ts';
import type { Session } from './session.ts';
import { readThreads } from './threads.ts';

type Reply = EffectOf<'change.reply'>;

export async function replyInThread(session: Session, effect: Reply, key: string): Promise<EffectResult> {
  const { project, change, thread, body } = effect;
  const request = await readMergeRequest(session, effect);
  const { url, reference, origin } = toChangeRequest(request, (await session.me()).id);
  if (origin !== 'loopx') {
    throw session.transport.error({
      kind: 'refused',
      message: t('Loop X did not open {{reference}}, so it does not reply there.', { reference }),
    });
  }
  const call = session.api.MergeRequestDiscussions.addNote(
    project,
    Number(change),
    thread,
    withMarker(body, key),
  );
  const note = await session.write(NoteReply.pick({ id: true }), call);
  return { url: `${url}#note_${note.id}`, reference };
}

export async function findReply(
  session: Session,
  effect: Reply,
  key: string,
): Promise<EffectResult | undefined> {
  const own = (await readThreads(session, effect))
    .flatMap(({ comments }) => comments)
    .find(({ origin, body }) => origin === 'loopx' && closingMarker(body) === markerFor(key));
  return own && { url: own.url, reference: referenceOf(await readMergeRequest(session, effect)) };
}
