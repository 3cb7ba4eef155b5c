import { botScript } from '../../bots/script.ts';
import { dataIn, scoring } from '../../feeds/script.ts';
import { sampleScript } from '../../harness/sample-script.ts';
import { inboxScript } from '../../inbox/script.ts';
import { meetingScript } from '../../meetings/script.ts';
import type { Script } from '../../stand-ins/model/index.ts';

export const FAILURE = 'error: the linker ran out of symbols';
export const DIAGNOSIS = {
  category: 'build',
  cause: 'It does not link.',
  culprit: '',
  quotes: [FAILURE],
  fix: '',
};

const releaseNotes: Script = ({ prompt }) => ({
  answer: {
    summary: 'Bills can be split unevenly.',
    entries: dataIn(prompt, 'merge requests').map(({ id, title }) => ({
      section: 'added',
      text: title,
      sources: [id],
    })),
  },
});

/** The model's part for each kind of loop, but for topics, whose script belongs to a news site. */
export const SCRIPTS: Readonly<Record<string, Script>> = {
  bot: botScript({}),
  'ci-doctor': () => ({ answer: DIAGNOSIS }),
  custom: () => ({ answer: { matters: true, summary: 'The disk is nearly full.', details: '' } }),
  inbox: inboxScript,
  issues: sampleScript,
  'meeting-prep': meetingScript,
  'mr-review': () => ({ answer: { summary: 'It adds a discount.', findings: [] } }),
  'release-notes': releaseNotes,
  rss: scoring(),
};
