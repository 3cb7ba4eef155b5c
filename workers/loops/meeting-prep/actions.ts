import { instant, MINUTE } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import { LONGEST_FOLLOW_UP, meetingActions, type Notebook } from '../../../core/loops/meeting-prep.ts';
import { fail } from '../../../core/problem.ts';
import { serve } from '../../../core/protocol/rpc.ts';
import { clippedLine, stripControls } from '../../../core/text/plain.ts';
import type { Actions } from '../../runtime/actions.ts';
import { recallLastLook } from './diary.ts';
import { MeetingSettings } from './manifest.ts';
import {
  followUpId,
  notebookOf,
  recallSeries,
  saveDecisions,
  saveNotes,
  type Decisions,
} from './notebook.ts';
import { titleOf } from './words.ts';

const MOST_OPEN = 50;
/** Of the owner's own that are done, those still shown. */
const SHOWN_DONE = 10;
const REMEMBERED = 200;

export const actions: Actions = ({ turn }) => {
  const read = async (series: string): Promise<Notebook> => notebookOf(await recallSeries(turn, series));

  async function decide(series: string, change: (before: Decisions) => Decisions): Promise<Notebook> {
    const { decisions } = await recallSeries(turn, series);
    await saveDecisions(turn, series, pruned(change(decisions)));
    return read(series);
  }

  async function requireFollowUp(series: string, id: string): Promise<void> {
    if ((await read(series)).followUps.some((followUp) => followUp.id === id)) return;
    fail('not-found', t('This meeting has no follow-up {{id}}.', { id }));
  }

  return serve(meetingActions, {
    async upcoming() {
      const lead = MeetingSettings.parse(turn.loop.settings).minutesBefore * MINUTE;
      const meetings = (await recallLastLook(turn))?.meetings ?? [];
      return meetings
        .filter(({ start }) => Date.parse(start) - lead > Date.now())
        .map((meeting) => ({
          series: meeting.series,
          title: titleOf(meeting),
          start: meeting.start,
          briefAt: instant(Date.parse(meeting.start) - lead),
        }));
    },
    notebook: ({ series }) => read(series),
    async 'notes.set'({ series, text }) {
      await saveNotes(turn, series, stripControls(text));
      return read(series);
    },
    async 'followUp.add'({ series, text: typed }) {
      if ((await read(series)).followUps.filter(({ done }) => !done).length >= MOST_OPEN) {
        fail('invalid', t('This meeting has {{count}} open follow-ups already.', { count: MOST_OPEN }), {
          fix: t('Tick one off or remove one first.'),
        });
      }
      const text = clippedLine(typed, LONGEST_FOLLOW_UP);
      return decide(series, (before) => {
        const rest = without(before, followUpId(text));
        return { ...rest, added: [...rest.added, text] };
      });
    },
    async 'followUp.tick'({ series, id, done }) {
      await requireFollowUp(series, id);
      return decide(series, (before) => ({
        ...before,
        done: [...before.done.filter((each) => each !== id), ...(done ? [id] : [])],
      }));
    },
    async 'followUp.remove'({ series, id }) {
      await requireFollowUp(series, id);
      return decide(series, (before) => {
        const rest = without(before, id);
        return { ...rest, removed: [...rest.removed, id] };
      });
    },
  });
};

function without({ added, done, removed }: Decisions, id: string): Decisions {
  return {
    added: added.filter((text) => followUpId(text) !== id),
    done: done.filter((each) => each !== id),
    removed: removed.filter((each) => each !== id),
  };
}

function pruned({ added, done, removed }: Decisions): Decisions {
  const longDone = new Set(done.slice(0, -SHOWN_DONE));
  return {
    added: added.filter((text) => !longDone.has(followUpId(text))),
    done: done.slice(-REMEMBERED),
    removed: removed.slice(-REMEMBERED),
  };
}
