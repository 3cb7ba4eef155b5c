import type { Reply } from '../loopback.ts';
import type { Repository } from './repository.ts';

/** The person whose token the stand-in accepts. Other people are named by their role too. */
export const OWNER = 'owner';

export type Permission = 'contents' | 'issues' | 'pull_requests' | 'actions' | 'statuses';

export interface AccessToken {
  readonly user: string;
  /** A classic token's. */
  readonly scopes?: readonly string[];
  /** A fine-grained token's. */
  readonly permissions?: Partial<Record<Permission, 'read' | 'write'>>;
  /** Organisations with single sign-on for which it has not been authorised. */
  readonly withoutSignOn?: readonly string[];
  readonly expiresAt?: Date;
}

export interface Notification {
  readonly repository: Repository;
  readonly reason: string;
  readonly title: string;
  /** Below the repository in the API, such as `/pulls/1`. A workflow run has none. */
  readonly subject?: string;
  readonly updatedAt: string;
  readonly id: number;
  unread: boolean;
}

/** All that one stand-in holds. */
export class Site {
  url = '';
  /** Another origin, which serves logs by signed links. */
  fileStore = '';
  /** The most that a page holds, whatever was asked for. */
  pageSize = 100;
  searchTimesOut = false;
  /** Every API request is turned away like this, as long as it is set. */
  limit?: {
    readonly kind: 'primary' | 'secondary' | 'graphql';
    readonly status?: 403 | 429;
    readonly seconds?: number;
  };
  readonly repositories: Repository[] = [];
  readonly notifications: Notification[] = [];
  readonly tokens = new Map<string, AccessToken>();
  /** What signed links lead to, by path. */
  readonly files = new Map<string, () => Reply>();
  readonly folder: string;
  readonly #users = [OWNER];
  #lastId = 100;
  #lastTime = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  get api(): string {
    return `${this.url}/api/v3`;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** Whole seconds, as GitHub gives them, and never the same twice. */
  now(): string {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1000);
    return new Date(this.#lastTime).toISOString().replace(/\.\d+/, '');
  }

  userId(login: string): number {
    if (!this.#users.includes(login)) this.#users.push(login);
    return this.#users.indexOf(login) + 1;
  }

  /** By id, path or former path. */
  find(name: string): Repository | undefined {
    return this.repositories.find(({ id, path, formerPaths }) =>
      [`${id}`, path, ...formerPaths].some((each) => each.toLowerCase() === name.toLowerCase()),
    );
  }

  validToken(secret: string): AccessToken | undefined {
    const token = this.tokens.get(secret);
    return token?.expiresAt && token.expiresAt < new Date() ? undefined : token;
  }
}
