import type { Project } from './project.ts';
import type { Todo } from './todos.ts';

/** The person whose token the stand-in accepts. Other people are named by their role too. */
export const OWNER = 'owner';

export interface AccessToken {
  readonly scopes: readonly string[];
  /** A date such as 2030-01-31. The token stops working at its start, in UTC. */
  readonly expiresAt?: string;
  readonly user: string;
  revoked?: boolean;
}

/** All that one stand-in holds. */
export class Site {
  url = '';
  readonly projects: Project[] = [];
  readonly todos: Todo[] = [];
  readonly tokens = new Map<string, AccessToken>();
  /** Everyone who was notified by an @mention in a text sent through the API. */
  readonly mentions: string[] = [];
  /** Every quick action that ran, such as `/close`. */
  readonly quickActions: string[] = [];
  readonly folder: string;
  readonly #users = [OWNER];
  #lastId = 100;
  #lastTime = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** Never the same twice, so that order by time is order of events. */
  now(): string {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    return new Date(this.#lastTime).toISOString();
  }

  userId(username: string): number {
    if (!this.#users.includes(username)) this.#users.push(username);
    return this.#users.indexOf(username) + 1;
  }

  /** By id, path or former path. */
  findProject(name: string): Project | undefined {
    const path = name.toLowerCase();
    return this.projects.find(
      (project) =>
        `${project.id}` === name ||
        [project.path, ...project.formerPaths].some((each) => each.toLowerCase() === path),
    );
  }

  validToken(secret: string): AccessToken | undefined {
    const token = this.tokens.get(secret);
    return token && !token.revoked && !hasExpired(token) ? token : undefined;
  }
}

export function hasExpired({ expiresAt }: AccessToken): boolean {
  return expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
}
