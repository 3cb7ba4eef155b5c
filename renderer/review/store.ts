import { create } from 'zustand';
import type { Approval } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import { describeProblem } from '../../core/problem.ts';
import { api } from '../bridge/api.ts';
import { toast } from '../components/toasts.tsx';
import type { Tone } from '../words/states.ts';

const TONES: Record<Approval['status'], Tone> = {
  done: 'good',
  waiting: 'waiting',
  stale: 'attention',
  failed: 'failed',
};

/** The cards whose decision is on its way. A second press on one of them does nothing. */
export const useReview = create<{ deciding: readonly string[] }>(() => ({ deciding: [] }));

async function decide(id: string, decision: () => Promise<void>): Promise<void> {
  if (useReview.getState().deciding.includes(id)) return;
  useReview.setState(({ deciding }) => ({ deciding: [...deciding, id] }));
  // The card's buttons are about to go, and the keyboard carries on from the list.
  document.querySelector<HTMLElement>('.select-list')?.focus();
  try {
    await decision();
  } finally {
    useReview.setState(({ deciding }) => ({ deciding: deciding.filter((other) => other !== id) }));
  }
}

export function approve(id: string): Promise<void> {
  return decide(id, async () => {
    const { status, message, problem } = await api('review.approve', { id });
    toast(problem ? describeProblem(problem) : message, TONES[status]);
  });
}

export function reject(id: string, said = t('Rejected. Nothing more will be written.')): Promise<void> {
  return decide(id, async () => {
    await api('review.reject', { id });
    toast(said);
  });
}
