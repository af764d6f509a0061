import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TaskRef, TestGraph } from "@loopyard/contract";
import { type Store, saveTask } from "@loopyard/store";
import { packTask, readTask, taskView } from "@loopyard/tasks";
import { dice } from "./chance.ts";

const ID = "long-haul";
const AREAS = ["lexer", "parser", "types", "planner", "storage", "index", "wire"];
const CASES = ["empty input", "one item", "nested items", "bad input", "a large input", "unicode"];

export type Unit = TestGraph["units"][number] & { tests: string[] };

/** Prerequisites first. Each needs a unit of the layer before it, and up to three earlier ones. */
export function layeredUnits(count: number): Unit[] {
  const roll = dice(817);
  const width = Math.ceil(1.5 * Math.sqrt(count));
  const idOf = (n: number) => `${AREAS[n % AREAS.length]}-${n}`;
  return Array.from({ length: count }, (_, n) => {
    const layerStart = n - (n % width);
    const earlier = () => layerStart - 1 - roll(Math.min(layerStart, 3 * width));
    const needs =
      layerStart === 0
        ? []
        : [layerStart - 1 - roll(width), ...Array.from({ length: roll(4) }, earlier)];
    const tests = CASES.slice(0, 3 + roll(4)).map((name) => `${idOf(n)} handles ${name}`);
    return { id: idOf(n), needs: [...new Set(needs)].map(idOf), tests, retires: [] };
  });
}

export const pathOf = ({ id }: Unit) => `src/${id.replace("-", "/")}.js`;

/** A unit's file, with a function for each test. Without `passing`, as the task has it. */
export function sourceOf({ id, tests }: Unit, passing?: readonly string[]): string {
  const functions = tests.map((test, n) => {
    const depth = passing?.includes(test) ? "depth" : "depth + 1";
    const body = passing ? `return walk(input, ${depth});` : 'throw new Error("not written");';
    return `// ${test}\nexport function case${n}(input, depth) {\n  ${body}\n}\n`;
  });
  return [`// ${id}\nimport { walk } from "../walk.js";\n`, ...functions].join("\n");
}

/** Stores a real bundle, so that a diff finds the base's files. It is never played. */
export async function storeLongTask(store: Store, units: Unit[]): Promise<TaskRef> {
  const manifest = {
    format: 1,
    title: `A database in ${units.length} units`,
    instruction: "Write each module.",
    test: { command: "sh {files}", report: "exit-code" },
    units: units.map(({ id, needs }) => ({ id, needs })),
  };
  const files = units.flatMap((unit): [string, string][] => [
    [`base/${pathOf(unit)}`, sourceOf(unit)],
    [`units/${unit.id}/requirement.md`, `Write ${pathOf(unit)}.\n`],
    [`units/${unit.id}/tests/${unit.id}.sh`, `node ${pathOf(unit)}\n`],
  ]);
  files.push(["task.yaml", JSON.stringify(manifest)]);
  const parent = await mkdtemp(join(tmpdir(), "loopyard-bench-"));
  const dir = join(parent, ID);
  try {
    for (const [path, text] of files) {
      await mkdir(dirname(join(dir, path)), { recursive: true });
      await writeFile(join(dir, path), text);
    }
    const view = taskView(await readTask(dir));
    const bundle = await store.blobs.put(await packTask(dir));
    await saveTask(store, { view, bundle, authorId: null });
    return { id: view.id, version: view.version };
  } finally {
    await rm(parent, { recursive: true, force: true });
  }
}
