import type { ChatMarkState, ChatPlace } from '../../core/capabilities/chat.ts';
import type { EffectWriter } from '../../core/connector.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clip, oneLine } from '../../core/text/plain.ts';
import { refuseEffect } from '../client.ts';
import { noteText, tagFor, type Post } from './posts.ts';

export interface TextFile {
  readonly name: string;
  readonly text: string;
}

export interface Draft {
  readonly text: string;
  readonly tag: string;
}

/** One service's way to write. It keeps every text from pinging and unfurling. */
export interface Pen {
  /** Whether a text, once it is escaped, fits one message. */
  fits(text: string): boolean;
  read(place: ChatPlace): Promise<Post[]>;
  post(place: ChatPlace, draft: Draft, files: readonly TextFile[]): Promise<EffectResult>;
  /** For a service where files cannot travel with a message, and follow it in one of their own. */
  readonly share?: (place: ChatPlace, tag: string, files: readonly TextFile[]) => Promise<void>;
  edit(place: ChatPlace, id: string, draft: Draft): Promise<void>;
  react(place: ChatPlace, id: string, state: ChatMarkState): Promise<void>;
}

/** What an effect has written so far, and the steps that would complete it. */
interface Progress {
  readonly found?: Post;
  readonly steps: (() => Promise<EffectResult | void>)[];
}

/**
 * Every write first reads its thread and then takes only the steps that are missing. So one that was cut off
 * between a message and its file is completed, and nothing is said twice.
 */
export function chatWriter(pen: Pen, account: string): EffectWriter {
  const progressOf = async (...[effect, key]: Parameters<EffectWriter['perform']>): Promise<Progress> => {
    if (effect.kind === 'chat.send') return sending(pen, effect, key, await pen.read(effect));
    if (effect.kind === 'chat.mark') return marking(pen, effect, await pen.read(effect));
    return refuseEffect(effect, account);
  };
  const resultOf = (found?: Post): EffectResult => ({ url: found?.url, reference: found?.id });

  return {
    async perform(effect, key) {
      const { found, steps } = await progressOf(effect, key);
      let result = resultOf(found);
      for (const step of steps) result = (await step()) ?? result;
      return result;
    },
    async lookUp(effect, key) {
      const { found, steps } = await progressOf(effect, key);
      return steps.length === 0 ? resultOf(found) : undefined;
    },
  };
}

function ownPost(posts: readonly Post[], tag: string): Post | undefined {
  return posts.find((post) => post.tag === tag && post.sender.kind === 'self');
}

function sending(pen: Pen, effect: EffectOf<'chat.send'>, key: string, posts: readonly Post[]): Progress {
  const files = effect.attachment?.text ? [effect.attachment] : [];
  const whole = effect.body.trim() || files[0]?.name || fail('invalid', t('A chat message cannot be empty.'));
  let text = whole;
  while (!pen.fits(text)) text = clip(text, Math.floor(text.length * 0.9));
  if (text !== whole) files.unshift({ name: 'message.txt', text: whole });

  const [tag, fileTag] = [tagFor('answer', key), tagFor('file', key)];
  const { share } = pen;
  const found = ownPost(posts, tag);
  const steps: Progress['steps'] = found ? [] : [() => pen.post(effect, { text, tag }, files)];
  if (share && files.length > 0 && !ownPost(posts, fileTag)) steps.push(() => share(effect, fileTag, files));
  return { found, steps };
}

/** The state is a reaction. A note is one line in the thread, which later marks of that message rewrite. */
function marking(pen: Pen, effect: EffectOf<'chat.mark'>, posts: readonly Post[]): Progress {
  const { message, state } = effect;
  const note = oneLine(effect.body);
  const draft = { text: noteText(state, note), tag: tagFor('note', message) };
  const found = ownPost(posts, draft.tag);
  const steps: Progress['steps'] = [];
  if (!posts.some(({ id, marked }) => id === message && marked.includes(state)))
    steps.push(() => pen.react(effect, message, state));
  if (found && found.text !== draft.text) steps.push(() => pen.edit(effect, found.id, draft));
  if (!found && note) steps.push(() => pen.post(effect, draft, []));
  return { found, steps };
}
