import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Environment } from '../../core/basics.ts';

/** Every descendant inherits this variable, which gives away one that left both its group and its parent. */
export const GUARD_VARIABLE = 'LOOPX_GUARD';

// Plain sh and POSIX tools, because the packaged app cannot run as Node. It reads the group's id, waits for
// its input to close, then ends the group, all that carry the mark, and the descendants of either:
// SIGTERM, two seconds of grace, SIGKILL.
const SCRIPT = String.raw`
id=$1
read -r group
read -r _

if [ -r /proc/self/stat ]; then
  table() { cat /proc/[0-9]*/stat | sed 's/ (.*) / /'; }
  marked() { grep -lF "${GUARD_VARIABLE}=$id" /proc/[0-9]*/environ | cut -d/ -f3; }
else
  table() { ps -A -o pid= -o state= -o ppid= -o pgid=; }
  marked() { ps -AEww -o pid= -o command= | awk -v id="$id" 'index($0, "${GUARD_VARIABLE}=" id) { print $1 }'; }
fi

look() {
  seeds=$(echo $tree $(marked))
  # Most commands leave nothing, and then there are no descendants to search the whole table for.
  [ -n "$seeds" ] || case $(kill -s 0 -- "-$group" 2>&1) in *"No such process"*) return 1 ;; esac
  tree=$(table | awk -v group="$group" -v seeds="$seeds" '
    BEGIN { count = split(seeds, seed, " "); for (i = 1; i <= count; i++) ours[seed[i]] = 1 }
    $1 ~ /^[0-9]+$/ && $2 !~ /^Z/ { parent[$1] = $3; if (group != "" && $4 == group) ours[$1] = 1 }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in ours) && (parent[pid] in ours)) { ours[pid] = 1; grew = 1 }
      } while (grew)
      for (pid in ours) if (pid in parent) print pid
    }')
  [ -n "$tree" ]
}

# Even if no process could be listed, the group goes.
trap 'kill -s KILL -- "-$group"' EXIT
tree=
look || exit 0
kill -s TERM $tree
sleep 2 &
grace=$!
while kill -0 $grace && look; do sleep 0.05; done
kill $grace
for _ in 1 2 3 4 5 6 7 8 9 10; do
  look || exit 0
  kill -s KILL $tree
done
`;

export interface Guard {
  /** The value of `GUARD_VARIABLE` for the guarded command. */
  readonly mark: string;
  watch(group: number): void;
  /** Ends the whole tree, and resolves once it is gone. The same happens by itself if this process dies. */
  sweep(): Promise<void>;
}

/** Start it before the command, so that there is no instant at which the command runs unguarded. */
export function startGuard(): Guard {
  const { mark, guard, ended } = spawnGuard();
  return {
    mark,
    watch: (group) => void guard.stdin.write(`${group}\n`),
    sweep() {
      guard.stdin.end();
      return ended;
    },
  };
}

let lifelong: Environment | undefined;

/**
 * For a process that a library starts, and that therefore has no guard of its own. With this in its environment
 * it ends when this process does, however that comes about.
 */
export function lifelongMark(): Environment {
  if (lifelong) return lifelong;
  const { mark, guard } = spawnGuard();
  guard.unref();
  return (lifelong = { [GUARD_VARIABLE]: mark });
}

function spawnGuard() {
  const mark = randomUUID();
  const guard = spawn('/bin/sh', ['-c', SCRIPT, 'loopx-guard', mark], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // A guard that has gone has nothing left to hear.
  guard.stdin.on('error', () => undefined);
  const ended = new Promise<void>((resolve) => {
    guard.on('error', () => resolve()).on('exit', () => resolve());
  });
  return { mark, guard, ended };
}
