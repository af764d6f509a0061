import type { Point, TapLine } from "./tap-lines.ts";

interface Entry {
  point: Point;
  children?: Level;
  /** The stream ended before this parent's own line, so the point is made from its heading. */
  unfinished?: true;
}

export interface Level {
  entries: Entry[];
  plan?: number;
  /** The `# Subtest:` line that still waits for its test point. */
  heading?: string;
}

const MAX_DEPTH = 200;

/** Nests a document's points by their indentation. */
export function tapTree(lines: TapLine[]): Level {
  const root: Level = { entries: [] };
  const levels = [root];

  /** Ends every level below `depth`, and gives the one directly below it. */
  const closeBelow = (depth: number): Level | undefined => {
    while (levels.length > depth + 2) adopt(levels.pop(), levels.at(-1));
    return levels.length > depth + 1 ? levels.pop() : undefined;
  };

  for (const line of lines) {
    if (line.depth > MAX_DEPTH || line.type === "bail" || line.type === "version") continue;
    while (levels.length <= line.depth) levels.push({ entries: [] });
    const level = levels[line.depth] ?? root;
    if (line.type === "plan") {
      level.plan = line.count;
    } else if (line.type === "heading") {
      level.heading = line.name;
    } else if (line.type === "close") {
      if (waitsForChildren(level)) adopt(closeBelow(line.depth), level);
    } else {
      if (waitsForChildren(level)) adopt(closeBelow(line.depth), level);
      const below = closeBelow(line.depth);
      // Indented `ok` lines with neither a plan nor a heading are some test's output.
      const announced =
        below?.plan !== undefined || (level.heading ?? below?.heading) !== undefined;
      level.entries.push({ point: line, children: announced ? below : undefined });
      level.heading = undefined;
    }
  }
  adopt(closeBelow(0), root);
  return root;
}

function waitsForChildren(level: Level): boolean {
  const last = level.entries.at(-1);
  return last?.point.opens === true && !last.children;
}

/** Gives a level that no test point closed to the point that opened it, or else to its heading. */
function adopt(children: Level | undefined, parent: Level | undefined): void {
  if (!children || !parent) return;
  const last = parent.entries.at(-1);
  if (last && waitsForChildren(parent)) {
    last.children = children;
  } else if (parent.heading !== undefined) {
    const point: Point = { type: "point", depth: 0, ok: true, name: parent.heading, opens: false };
    parent.entries.push({ point, children, unfinished: true });
  }
}
