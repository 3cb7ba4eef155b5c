/** Something that a service says awaits the signed-in person: a GitLab to-do, or a GitHub notification. */
export interface Todo {
  readonly id: string;
  readonly reason: 'assigned' | 'review' | 'mentioned' | 'failed' | 'other';
  readonly reference: string;
  readonly title: string;
  readonly url?: string;
  /** Its title stays in the app. */
  readonly confidential: boolean;
  readonly createdAt: string;
}

export interface Todos {
  /** Newest first. Reading marks nothing as done. */
  pending(): Promise<Todo[]>;
}
