import type { Claim, GateView, ReportResult } from '../../core/api/goals.ts';
import { fitText } from '../../core/goals/fit.ts';
import type { Decision } from '../../core/goals/goal.ts';
import { sentences } from '../../core/i18n/index.ts';
import { oneLine } from '../../core/text/plain.ts';
import { entryText, statusLine } from './goals.ts';
import { lines, paragraphs, section } from './layout.ts';

const OUTPUT_BYTES = 4000;

export function decisionText({ answer, reason, until }: Decision): string {
  return lines(`${answer}: ${reason}`, until && `Ask again at ${until}.`);
}

export function claimText({ todo, fence, until, worktree, setup, packet }: Claim): string {
  return paragraphs(
    lines(
      `Todo: ${todo}`,
      `Fence: ${fence}`,
      `Expires: ${until}`,
      `Worktree: ${worktree}`,
      setup && `Set-up, not yet run there: ${setup}`,
    ),
    packet,
  );
}

export function reportText(result: ReportResult): string {
  return lines(
    !result.verdict && 'The work is handed in, and its verification has to wait.',
    ...result.results.map(entryText),
    section('The check printed', fitText(result.output ?? '', OUTPUT_BYTES).trim()),
    statusLine(result),
  );
}

export function gateLine({ id, state, question, answer }: GateView): string {
  const said = answer && sentences(`The owner answered “${answer.label}”.`, answer.note);
  return oneLine(`${id} (${state}): ${sentences(question, said)}`);
}
