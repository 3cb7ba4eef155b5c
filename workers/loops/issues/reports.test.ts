import { describe, expect, test } from 'vitest';
import { Proposal } from '../../../core/effects.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';
import { ticketBranch } from './branch.ts';
import { escalation, fix, reply } from './reports.ts';

const SECRET_PLAN = 'We buy the competitor in March and double every price.';
const answer = {
  outcome: 'fixed',
  language: 'en',
  summary: 'Done.',
  title: 'Round totals',
  cause: 'Floats.',
  change: 'Fixes #7 by rounding.',
  reply: 'It rounds.',
  lesson: 'Money is in cents.',
};
const evidence = { commit: 'a'.repeat(40), diff: '', checks: [], withoutFix: 'not-run' };

function ticket({ pages = [], settings = {}, body = '', confidential = false, open } = {}) {
  const issue = { project: '10', issue: 'ENG-7', title: 'Totals', body };
  return {
    turn: {},
    issue,
    item: { reference: 'ENG-7', url: 'https://tickets.example/ENG-7/totals', revision: 'r', confidential },
    comments: [],
    internal: false,
    baseWasGreen: true,
    dossier: { pages: pages.map((text) => ({ text })) },
    start: { branch: ticketBranch(issue), open },
    target: { branch: 'main' },
    project: {
      account: 'tickets',
      id: '10',
      isPaired: true,
      code: { account: 'code', id: '3' },
      settings: ProjectSettings.parse(settings),
    },
  };
}

describe('an issue that is kept apart from its code', () => {
  test('its merge request cites it and closes nothing on the code host, and it is told', () => {
    const { proposals, precondition } = fix(ticket(), answer, evidence, []);
    const [push, change, comment] = Proposal.array().parse(proposals);
    const { branch } = push.effect;
    expect(branch).toMatch(/^loop\/eng-7-[0-9a-f]{6}$/);
    expect([push, change]).toMatchObject(Array(2).fill({ account: 'code', effect: { project: '3' } }));
    expect(change.effect).not.toHaveProperty('resolves');
    expect(change.effect.title).toBe('ENG-7: Round totals');
    expect(change.effect.body).toContain('[ENG-7](https://tickets.example/ENG-7/totals)');
    expect(change.effect.body).not.toContain('Fixes #7');
    expect(comment).toMatchObject({
      account: 'tickets',
      effect: { issue: 'ENG-7', announces: { account: 'code', project: '3', branch } },
    });
    expect(precondition).toMatchObject({ account: 'tickets', repository: { account: 'code', project: '3' } });
  });

  test('a confidential one is cited without its address', () => {
    const { proposals } = fix(ticket({ confidential: true }), answer, evidence, []);
    expect(JSON.stringify(proposals[1])).not.toMatch(/totals/i);
  });

  test('a further commit is announced with a link, and opens nothing', () => {
    const open = { reference: 'team/app!1', url: 'https://code.example/1' };
    const { proposals } = fix(ticket({ open }), answer, evidence, []);
    expect(proposals.map(({ effect }) => effect.kind)).toEqual(['branch.push', 'issue.comment']);
    expect(proposals[1].effect.body).toContain('[team/app!1](https://code.example/1)');
  });

  test('its number does not pass for one of the code host’s issues', () => {
    expect(ticketBranch({ project: '10', issue: '7' })).toMatch(/^loop\/issue-/);
  });
});

describe('linked pages', () => {
  const everyOutcome = (bench, said = answer, diff = '') => [
    fix(bench, said, { ...evidence, diff }, []),
    reply(bench, { ...said, outcome: 'answered' }),
    escalation(bench, { answer: said, holds: [] }),
  ];
  const held = (reports) => reports.map(({ holds }) => holds.length > 0);

  test('whatever an agent wrote after reading a linked page waits for the owner, and leaves no lesson', () => {
    const reports = everyOutcome(ticket({ pages: [SECRET_PLAN] }));
    expect(held(reports)).toEqual([true, true, true]);
    expect(reports.flatMap(({ lessons = [] }) => lessons)).toEqual([]);
    expect(held(everyOutcome(ticket()))).toEqual([false, false, false]);
  });

  test('where everyone may read them, only a quotation waits', () => {
    const shared = { pages: [SECRET_PLAN], settings: { sharePages: true } };
    const quoting = { ...answer, change: SECRET_PLAN.toUpperCase() };
    expect(held(everyOutcome(ticket(shared)))).toEqual([false, false, false]);
    expect(held(everyOutcome(ticket(shared), quoting))).toEqual([true, true, true]);
    expect(held(everyOutcome(ticket(shared), answer, `+// ${SECRET_PLAN}`))[0]).toBe(true);
    expect(held(everyOutcome(ticket({ ...shared, body: SECRET_PLAN }), quoting))[0]).toBe(false);
  });
});
