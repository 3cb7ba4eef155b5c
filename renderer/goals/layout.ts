import type { TodoView } from '../../core/api/goals.ts';

// Lays todos out as git draws commits: one row each, with the dependencies as rails beside them. The width
// grows with the rails that are under way at once, and not with the number of todos.

/** A todo that this many wait for gets one rail to all of them, whatever else each waits for. */
const HUB = 3;

type Node = Pick<TodoView, 'id' | 'after' | 'status' | 'proof'>;

/** Leads from every one of `from` to every one of `to`. Todos that wait for the same todos share one. */
export interface Rail {
  readonly from: readonly string[];
  readonly to: string[];
  lane: number;
}

export interface GraphRow<Todo> {
  readonly todo: Todo;
  readonly lane: number;
  readonly arriving: readonly Rail[];
  readonly leaving: readonly Rail[];
  /** The rails that cross the row's top edge, and its bottom edge. */
  readonly above: readonly Rail[];
  readonly below: readonly Rail[];
}

export function layOut<Todo extends Node>(todos: readonly Todo[]): { rows: GraphRow<Todo>[]; lanes: number } {
  const ordered = inOrder(todos.filter(({ status }) => status !== 'dropped'));
  const rails = railsOf(ordered);
  const taken: (Rail | undefined)[] = [];
  const crossing = (): Rail[] => taken.filter((rail) => rail !== undefined);
  const freeLane = (from: number): number => (taken[from] ? freeLane(from + 1) : from);

  const rows = ordered.map((todo) => {
    const above = crossing();
    const arriving = rails.filter(({ to }) => to.includes(todo.id));
    const ending = arriving.filter(({ to }) => to.at(-1) === todo.id).map(({ lane }) => lane);
    const lane = ending.length > 0 ? Math.min(...ending) : freeLane(0);
    for (const ended of ending) taken[ended] = undefined;
    const leaving = rails.filter(({ from }) => from.includes(todo.id));
    for (const rail of leaving.filter((one) => !taken.includes(one))) {
      rail.lane = taken[lane] ? freeLane(0) : lane;
      taken[rail.lane] = rail;
    }
    return { todo, lane, arriving, leaving, above, below: crossing() };
  });
  return { rows, lanes: Math.max(taken.length, ...rows.map(({ lane }) => lane + 1)) };
}

export function sourcesOf({ arriving }: GraphRow<unknown>): string[] {
  return arriving.flatMap(({ from }) => from);
}

/** What is done, as it was done, and then the rest as given. Each comes below all that it waits for. */
function inOrder<Todo extends Node>(todos: readonly Todo[]): Todo[] {
  const left = new Map(todos.map((todo) => [todo.id, todo]));
  const ordered: Todo[] = [];
  function place(id: string): void {
    const todo = left.get(id);
    if (!todo) return;
    left.delete(id);
    for (const before of todo.after) place(before);
    ordered.push(todo);
  }
  const rank = ({ proof }: Todo): number => proof?.fence ?? Number.MAX_SAFE_INTEGER;
  for (const { id } of todos.toSorted((a, b) => rank(a) - rank(b))) place(id);
  return ordered;
}

function railsOf(ordered: readonly Node[]): Rail[] {
  const direct = directDependencies(ordered);
  const waitedFor = Map.groupBy([...direct.values()].flat(), (id) => id);
  const isHub = (id: string): boolean => (waitedFor.get(id)?.length ?? 0) >= HUB;
  const rails = new Map<string, Rail>();
  for (const [id, before] of direct) {
    const groups = [...before.filter(isHub).map((hub) => [hub]), before.filter((one) => !isHub(one))];
    for (const from of groups.filter(({ length }) => length > 0)) {
      const rail = rails.get(from.join()) ?? { from, to: [], lane: 0 };
      rail.to.push(id);
      rails.set(from.join(), rail);
    }
  }
  return [...rails.values()];
}

/** Leaves out a dependency that follows from others. */
function directDependencies(ordered: readonly Node[]): Map<string, string[]> {
  const ancestors = new Map<string, Set<string>>();
  const direct = new Map<string, string[]>();
  for (const { id, after } of ordered) {
    const known = [...new Set(after)].filter((before) => ancestors.has(before));
    const implied = new Set(known.flatMap((before) => [...(ancestors.get(before) ?? [])]));
    ancestors.set(id, new Set([...implied, ...known]));
    direct.set(id, known.filter((before) => !implied.has(before)).toSorted());
  }
  return direct;
}
