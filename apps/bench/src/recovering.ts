import { type Change, recoverEdges } from "@loopyard/mining";
import { dice } from "./chance.ts";
import { type Benchmark, elapsedMs, median } from "./measure.ts";

const SAMPLES = 5;
const FUNCTIONS_IN_A_FILE = 8;

interface Style {
  path(module: number): string;
  start: string;
  define(unit: number, callee?: { unit: number; module: number }): string;
}

/** The Go files are all one package, which grows with the history. */
const STYLES: Style[] = [
  {
    path: (module) => `src/m${module}.ts`,
    start: "",
    define: (unit, callee) =>
      `${callee ? `import { f${callee.unit} as g${unit} } from "./m${callee.module}.ts";` : ""}
      export function f${unit}(n: number) {
        const step = 0;
        return g${unit}(n + step);
      }\n`,
  },
  {
    path: (module) => `pkg/m${module}.py`,
    start: "",
    define: (unit, callee) =>
      `${callee ? `from .m${callee.module} import f${callee.unit} as g${unit}` : ""}
def f${unit}(n):\n  step = 0\n  return g${unit}(n + step)\n`,
  },
  {
    path: (module) => `m${module}.go`,
    start: "package m\n",
    define: (unit, callee) =>
      `func f${unit}(n int) int {\nstep := 0\nreturn f${callee?.unit ?? ""}(n + step)\n}\n`,
  },
];

/** Each unit adds a function that calls an earlier one, edits an older file, and adds to a changelog. */
function historyOf(units: number) {
  const below = dice();
  const moduleOf = (nth: number) => Math.floor(nth / FUNCTIONS_IN_A_FILE);
  // A blob's id is its text.
  const tree = new Map<string, string>();
  const write = (path: string, role: "source" | "rest", edit: (old?: string) => string) => {
    const [before = null, after] = [tree.get(path), edit(tree.get(path))];
    tree.set(path, after);
    return { path, role, before, after };
  };
  return Array.from({ length: units }, (_, unit): Change => {
    const style = STYLES[unit % STYLES.length] as Style;
    const nth = Math.floor(unit / STYLES.length);
    const earlier = below(Math.max(1, nth));
    const callee = nth > 0 ? { unit: earlier, module: moduleOf(earlier) } : undefined;
    const files = [
      write(
        style.path(moduleOf(nth)),
        "source",
        (old = style.start) => old + style.define(nth, callee),
      ),
      write("CHANGELOG.md", "rest", (old = "") => `- Change ${unit}\n${old}`),
    ];
    if (moduleOf(earlier) !== moduleOf(nth)) {
      const edit = (old = "") => old.replace(/(step :?=) \d+/, `$1 ${unit}`);
      files.push(write(style.path(moduleOf(earlier)), "source", edit));
    }
    return { id: `u${unit}`, messages: [], files };
  });
}

async function recover(changes: Change[]): Promise<void> {
  const edges = await recoverEdges(changes, async (id) => Buffer.from(id));
  const calls = edges.filter(({ evidence }) => evidence.some(({ kind }) => kind === "calls"));
  if (calls.length !== changes.length - STYLES.length) throw new Error("calls were missed");
}

export const recovering: Benchmark = {
  name: "recovering",
  async run() {
    const [small, large] = [historyOf(100), historyOf(1000)];
    // Loading the parsers would be most of the small history's time.
    await recover(large);
    const samples = [];
    for (let nth = 0; nth < SAMPLES; nth += 1) {
      const ten = await elapsedMs(async () => {
        for (let turn = 0; turn < 10; turn += 1) await recover(small);
      });
      samples.push({ small: ten / 10, large: await elapsedMs(() => recover(large)) });
    }
    return [
      {
        what: "Recovering the graph of 1,000 commits, over that of 100",
        unit: "ms",
        figure: median(samples.map((sample) => sample.large)),
        floor: median(samples.map((sample) => sample.small)),
        atMost: 15,
      },
    ];
  },
};
