import type { ExchangeView, OfferView } from '../../core/api/assistant.ts';
import { withCitations } from '../../core/assistant/citations.ts';
import {
  columns,
  indent,
  lines,
  paragraphs,
  permissionSections,
  problemText,
  section,
  when,
} from './layout.ts';

const STATES = { queued: 'Waiting for its turn.', answering: 'Still answering.', stopped: 'Stopped.' };

export function exchangeText({ answer, state, problem, runs, cards }: ExchangeView): string {
  const rows = runs.map(({ id, loop, createdAt, isCited }, index) => [
    isCited ? `[${index + 1}]` : '-',
    id,
    loop,
    when(createdAt),
  ]);
  return paragraphs(
    withCitations(answer, runs, (index) => `[${index + 1}]`, '(unverified)'),
    state === 'answered' || state === 'failed' ? '' : STATES[state],
    lines(problemText(problem), problem?.retryAt && `Ask again after ${when(problem.retryAt)}.`),
    section('Runs', columns(rows)),
    ...cards.map(cardText),
  );
}

export function cardText({ id, state, title, note, facts, permissions, run }: OfferView): string {
  return section(
    `Card ${id} (${state}): ${title}`,
    lines(
      // The later lines of a value are indented, so that none can pass for another fact.
      ...facts.map(
        ({ label, value }) => `${label}:${value.includes('\n') ? `\n${indent(value)}` : ` ${value}`}`,
      ),
      note,
      ...(permissions ? permissionSections(permissions) : []),
      run && `Follow it with: loopx runs show ${run}`,
      state === 'open' ? `Nothing happens until: loopx assistant confirm ${id}` : '',
    ),
  );
}
