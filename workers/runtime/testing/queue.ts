import { DAY, instant } from '../../../core/basics.ts';
import { fail } from '../../../core/problem.ts';
import { NOW } from './rig.ts';

/** An issue or a merge request that nobody has touched for so many days. */
export function entry(reference, days = 0, more = {}) {
  const updatedAt = instant(NOW - days * DAY);
  const url = `https://code.example/${encodeURIComponent(reference)}`;
  return {
    reference,
    title: 'Title',
    url,
    author: 'teammate',
    labels: [],
    reviewers: [],
    updatedAt,
    ...more,
  };
}

export function codeHostWith({ issues = [], authored = [], toReview = [], todos = [] }) {
  return {
    type: 'gitlab',
    issues: { allAssigned: async () => issues },
    changes: { authored: async () => authored, toReview: async () => toReview },
    todos: { pending: async () => todos },
  };
}

export function brokenCodeHost(kind) {
  const read = async () => fail(kind, 'It did not answer.');
  return {
    type: 'gitlab',
    issues: { allAssigned: read },
    changes: { authored: read, toReview: read },
    todos: { pending: read },
  };
}
