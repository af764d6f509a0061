// Kills the local sandboxes' processes if the worker dies. One serves the whole worker, since each
// process that Node starts costs time in proportion to the worker's memory.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

// Each line of input lists the live groups, and after a colon the marks. Only death ends the input.
const SCRIPT = `
while IFS=: read -r one other; do groups=$one marks=$other; done
for group in $groups; do kill -s KILL -- "-$group"; done
marked() {
  if [ -r /proc/self/environ ]; then grep -l "$1=" /proc/[0-9]*/environ | cut -d / -f 3
  else ps -axwwE -o pid=,command= | grep "$1[=]" | while read -r pid rest; do echo "$pid"; done
  fi
}
for round in 1 2 3 4 5; do
  for mark in $marks; do for pid in $(marked "$mark"); do kill -s KILL "$pid"; done; done
done
`;

/** The process groups of each sandbox that has run a command, by the variable that marks it. */
const watched = new Map<string, readonly number[]>();
let watchdog: ChildProcess | undefined;

function start(): ChildProcess {
  const child = spawn("/bin/sh", ["-c", SCRIPT, "loopyard-watchdog"], {
    cwd: "/",
    detached: true,
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Sandboxes work without it, and `reap` covers for one that is missing.
  const forget = () => {
    if (watchdog === child) watchdog = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  (child.stdin as Socket | null)?.on("error", () => {}).unref();
  return child;
}

function report(): void {
  const groups = [...watched.values()].flat();
  watchdog?.stdin?.write(`${groups.join(" ")}:${[...watched.keys()].join(" ")}\n`);
}

export function watch(variable: string, groups: Iterable<number>): void {
  watched.set(variable, [...groups]);
  watchdog ??= start();
  report();
}

export function unwatch(variable: string): void {
  if (watched.delete(variable)) report();
}
