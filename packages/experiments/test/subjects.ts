import { componentsOf } from "../src/index.ts";

const LIMITS = { timeMs: null, tokens: null, costUsd: null };

/** An entry whose trials have `figuresOf(task)`: one set of figures, several, or none. */
export function subject(name, system, tasks, figuresOf, levels) {
  const { version = "v1", model = "a/small", feedback = "none", ...asked } = system;
  const loop = { policy: "continuation", rounds: 3, stop: "resolved", ...asked };
  const protocol = { feedback, disclosure: null, limits: LIMITS };
  const about = { kind: "command", version, model, loop, settings: {}, protocol, isIsolated: true };
  const observations = Array.from({ length: tasks }, (_, task) =>
    [figuresOf(task) ?? []]
      .flat()
      .map((figures) => ({ task: `t${task}`, version: "1", image: "image", figures })),
  ).flat();
  const agent = { kind: "command", levels };
  return { name, agent, loop, components: componentsOf(about), observations, leftOut: {} };
}

/** One entry for each combination of levels. */
export function matrix(factors, tasks, figuresOf) {
  const cells = Object.entries(factors).reduce(
    (sofar, [factor, levels]) =>
      sofar.flatMap((cell) => levels.map((level) => ({ ...cell, [factor]: level }))),
    [{}],
  );
  return cells.map((cell) =>
    subject(Object.values(cell).join(" "), cell, tasks, (task) => figuresOf(cell, task), cell),
  );
}
