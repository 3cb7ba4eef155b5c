import { changeBranch, git, tipOf } from '../gitlab/repository.ts';
import { Issue, type Comment, type IssueSeed } from './issue.ts';

export interface Review extends Comment {
  readonly commit: string;
  state: 'PENDING' | 'COMMENTED' | 'APPROVED' | 'CHANGES_REQUESTED' | 'DISMISSED';
}

export interface Place {
  readonly path: string;
  readonly side: 'LEFT' | 'RIGHT';
  readonly line: number;
}

export interface LineComment extends Comment, Place {
  readonly review: Review;
  /** The diff down to its line. */
  readonly hunk: string;
  readonly replyTo?: LineComment;
  resolved?: boolean;
}

export interface ChangedFile {
  readonly path: string;
  readonly renamedFrom?: string;
  readonly letter: string;
  readonly patch?: string;
}

export type PullSeed = IssueSeed &
  Pick<Pull, 'branch'> &
  Partial<Pick<Pull, 'target' | 'draft' | 'reviewers' | 'teamReviewers' | 'forkId'>>;

export class Pull extends Issue {
  override author = 'teammate';
  override assignees: string[] = [];
  branch = '';
  target = 'main';
  draft = false;
  reviewers: string[] = [];
  /** People who were asked through a team. */
  teamReviewers: string[] = [];
  /** Set when the branch is in a fork. */
  forkId?: number;
  /** GitHub works out in the background whether it can be merged. */
  isBeingChecked = false;
  merged?: { readonly at: string; readonly commit: string; readonly onto: string };
  readonly reviews: Review[] = [];
  readonly lineComments: LineComment[] = [];

  override get url(): string {
    return `${this.repository.url}/pull/${this.number}`;
  }

  get head(): string {
    return tipOf(this.repository.folder, this.branch) ?? '0'.repeat(40);
  }

  get base(): string {
    return this.merged?.onto ?? tipOf(this.repository.folder, this.target) ?? '';
  }

  review(author: string, body: string, state: Review['state'] = 'COMMENTED', commit = this.head): Review {
    const review = { ...this.write(author, body), state, commit };
    this.reviews.push(review);
    return state === 'PENDING' ? review : this.submit(review, state);
  }

  /** It answers the request for a review. */
  submit(review: Review, state: Review['state'] = 'COMMENTED'): Review {
    this.reviewers = this.reviewers.filter((login) => login !== review.author);
    return Object.assign(review, { state });
  }

  /** Without a review to be part of, it gets an empty one of its own, as on GitHub. */
  async commentOnLine(author: string, body: string, place: Place, review?: Review): Promise<LineComment> {
    const hunk = await this.hunkTo(place);
    if (!hunk) throw new Error('That line is not part of the diff.');
    const comment = {
      ...place,
      ...this.write(author, body),
      hunk,
      review: review ?? this.review(author, ''),
    };
    this.lineComments.push(comment);
    return comment;
  }

  replyTo(first: LineComment, author: string, body: string): LineComment {
    const comment = {
      ...first,
      ...this.write(author, body),
      replyTo: first,
      review: this.review(author, ''),
    };
    this.lineComments.push(comment);
    return comment;
  }

  /** The diff, worked out by real git. */
  async files(): Promise<ChangedFile[]> {
    const output = await this.repository.git(
      'diff',
      '-M',
      '--raw',
      '--patch',
      '-z',
      `${this.base}...${this.head}`,
    );
    const [list = '', text = ''] = output.split('\0\0');
    const patches = text.split(/\n(?=diff --git )/);
    return [...`${list}\0`.matchAll(/ (?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g)].map(
      ([, renamedFrom, letter = 'R', path = ''], at) => ({
        path,
        renamedFrom,
        letter,
        patch: /^@@ [^]*/m.exec(patches[at] ?? '')?.[0],
      }),
    );
  }

  async hunkTo({ path, side, line }: Place): Promise<string | undefined> {
    const patch = (await this.files()).find((file) => file.path === path)?.patch ?? '';
    for (const hunk of patch.split(/\n(?=@@ )/)) {
      const [header = '', ...rows] = hunk.split('\n');
      let next = Number((side === 'LEFT' ? /-(\d+)/ : /\+(\d+)/).exec(header)?.[1]);
      const at = rows.findIndex((row) => (side === 'LEFT' ? /^[ -]/ : /^[ +]/).test(row) && next++ === line);
      if (at >= 0) return [header, ...rows.slice(0, at + 1)].join('\n');
    }
    return undefined;
  }

  hasConflicts(): Promise<boolean> {
    return this.repository.git('merge-tree', '--write-tree', this.base, this.head).then(
      () => false,
      () => true,
    );
  }

  /** Merges for real. */
  async merge({ squash = false } = {}): Promise<void> {
    const onto = this.base;
    const commit = await changeBranch(this.repository.folder, this.target, async (clone) => {
      await git(clone, ['merge', squash ? '--squash' : '--no-ff', '--no-commit', `origin/${this.branch}`]);
      await git(clone, ['commit', '--allow-empty', '-m', this.title]);
    });
    this.merged = { at: this.edit({ state: 'closed' }).updatedAt, commit, onto };
  }
}
