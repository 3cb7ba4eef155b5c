import type { Repository } from './repository.ts';
import { OWNER } from './site.ts';

export interface Comment {
  readonly id: number;
  readonly author: string;
  readonly createdAt: string;
  body: string;
}

export type IssueSeed = Pick<Issue, 'title'> &
  Partial<Pick<Issue, 'body' | 'author' | 'assignees' | 'labels' | 'state'>>;

export class Issue {
  title = '';
  body = '';
  author = 'reporter';
  assignees = [OWNER];
  labels: string[] = [];
  state: 'open' | 'closed' = 'open';
  updatedAt: string;
  /** Where it has been transferred to. */
  movedTo?: Issue;
  /** Pull requests that somebody linked in the sidebar. */
  readonly linked: Issue[] = [];
  readonly comments: Comment[] = [];
  readonly repository: Repository;
  readonly number: number;
  readonly createdAt: string;

  /** Issues and pull requests share their numbers. */
  constructor(repository: Repository) {
    this.repository = repository;
    this.number = repository.issues.push(this);
    this.createdAt = this.updatedAt = repository.site.now();
  }

  get url(): string {
    return `${this.repository.url}/issues/${this.number}`;
  }

  comment(author: string, body: string): Comment {
    const comment = this.write(author, body);
    this.comments.push(comment);
    return comment;
  }

  edit(change: Partial<IssueSeed>): this {
    return Object.assign(this, change, { updatedAt: this.repository.site.now() });
  }

  protected write(author: string, body: string): Comment {
    return { id: this.repository.site.nextId(), author, body, createdAt: this.edit({}).updatedAt };
  }
}
