import { randomUUID } from "node:crypto";
import type { EventBody, TrialSpec } from "@loopyard/contract";
import type { Sandbox, SandboxProvider, SandboxSpec } from "@loopyard/sandbox";
import { runTrial, type TrialParts } from "@loopyard/trial";

export interface Play extends Pick<TrialParts, "task" | "sandboxes" | "blobs"> {
  spec: Pick<TrialSpec, "agent"> & Partial<TrialSpec>;
  /** The engine waits for it after each event. */
  follow?(event: EventBody): unknown;
}

/** Plays one trial on the engine alone, with its trace in memory. */
export async function play({ spec, follow, ...parts }: Play) {
  const events: EventBody[] = [];
  const began = performance.now();
  let calibrationMs = 0;
  const endReason = await runTrial({
    ...parts,
    spec: { id: randomUUID(), attempt: 1, loop: {}, checkpoint: "change", limits: {}, ...spec },
    trace: {
      events,
      async append(...added) {
        events.push(...added);
        for (const event of added) await follow?.(event);
      },
    },
    calibrations: {
      async once(_key, compute) {
        const began = performance.now();
        const graph = await compute();
        calibrationMs = performance.now() - began;
        return graph;
      },
    },
    upload: async () => [],
    signal: new AbortController().signal,
  });
  return { events, endReason, calibrationMs, ms: performance.now() - began };
}

/** The same sandboxes, each with the methods that `replace` gives for it. */
export function observed(
  sandboxes: SandboxProvider,
  replace: (sandbox: Sandbox, spec: SandboxSpec) => Partial<Sandbox>,
): SandboxProvider {
  return {
    ...sandboxes,
    async start(spec, signal) {
      const sandbox = await sandboxes.start(spec, signal);
      return { ...sandbox, ...replace(sandbox, spec) };
    },
  };
}
