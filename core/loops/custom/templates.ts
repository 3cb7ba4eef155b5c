import type { LoopTemplate } from '../../api/loops.ts';
import { phrase } from '../../i18n/index.ts';

export const TEMPLATES: readonly LoopTemplate[] = [
  {
    id: 'red-tests',
    name: phrase('Find and fix red tests'),
    summary: phrase('Runs a project’s tests, and opens one verified merge request for each new failure.'),
    schedule: '0 9-17 * * 1-5',
    settings: { source: 'tests', mode: 'full', openChange: true, projects: [{}] },
    instructions: [
      'The project’s checks fail on its main branch. Make them pass.',
      'Run the failing command first, and read the latest commits to see what broke it. Mend the cause with the ' +
        'smallest change that is right. The failing test is the proof, so it needs no new one beside it.',
      'Change a test only when the history shows that the behaviour was changed on purpose. If the failure ' +
        'comes from the machine or from an outside service, change nothing and escalate.',
    ].join('\n\n'),
  },
  {
    id: 'triage-issues',
    name: phrase('Triage your issues'),
    summary: phrase('Labels each issue assigned to you, and asks its author for whatever is missing.'),
    schedule: '30 9 * * 1-5',
    settings: {
      source: 'issues',
      comment: true,
      issueLabels: ['loop:ready', 'loop:needs-info', 'loop:too-big'],
    },
    instructions: [
      'Decide whether an engineer could start on this issue today.',
      '- loop:ready: they could. Write no comment.\n' +
        '- loop:needs-info: the steps, the expected result or the version are missing. Ask for just those in a ' +
        'short, friendly comment, unless the thread has asked already.\n' +
        '- loop:too-big: it holds several pieces of work. Write no comment, and tell me how you would split it.',
    ].join('\n\n'),
  },
  {
    id: 'advisories',
    name: phrase('Watch for security advisories'),
    summary: phrase('Searches the web each week for new advisories about the software that you list.'),
    schedule: '0 9 * * 1',
    settings: { mode: 'research' },
    instructions: [
      'Look for security advisories of the last seven days about this software:',
      '- Node.js\n- PostgreSQL\n- OpenSSL',
      'For each, give the versions that it affects, the version that mends it, and a link to the maker’s own ' +
        'notice. Leave out what you reported last time. A week without one does not matter to me.',
    ].join('\n\n'),
  },
];
