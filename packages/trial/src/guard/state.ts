// What the guard remembers is paths, and a local sandbox's folders are elsewhere after each resume.
import type { GuardState } from "@loopyard/guard";
import type { Sandbox } from "@loopyard/sandbox";

const ROOTS = ["workspace", "home"] as const;

const mapTexts = (json: unknown, change: (text: string) => string) =>
  JSON.parse(JSON.stringify(json), (_, value) =>
    typeof value === "string" ? change(value) : value,
  );

function moved(path: string, moves: [from: string, to: string][]): string {
  const [from, to] = moves.find(([from]) => `${path}/`.startsWith(`${from}/`)) ?? ["", ""];
  return to + path.slice(from.length);
}

/** As a boundary holds it. */
export function storedState(
  state: GuardState,
  { paths }: Sandbox,
  redact: (text: string) => string,
): unknown {
  const moves = ROOTS.map((root): [string, string] => [paths[root], `${root}:`]);
  return mapTexts(state, (path) => redact(moved(path, moves)));
}

export function restoredState(stored: unknown, { paths }: Sandbox): GuardState | undefined {
  const moves = ROOTS.map((root): [string, string] => [`${root}:`, paths[root]]);
  return stored ? mapTexts(stored, (path) => moved(path, moves)) : undefined;
}
