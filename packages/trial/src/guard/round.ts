import type { Boundary } from "@loopyard/contract";
import { GUARD_PROMPT } from "@loopyard/guard";
import type { Sandbox } from "@loopyard/sandbox";
import { toldUnits } from "../briefing.ts";
import { withContext } from "../context.ts";
import type { Trial } from "../open.ts";
import { givenPaths } from "./given.ts";
import { Locks } from "./locks.ts";

/** What the turns of one round share of the guard. */
export interface RoundGuard {
  mode: "observe" | "enforce";
  round: number;
  sandbox: Sandbox;
  prompt: string;
  /** Only the user's own words can give consent. A turn's prompt may quote the agent. */
  instruction: string;
  locked: string[];
  /** Absent where the sandbox is a whole container, of which no untouched one can be started. */
  wasGiven?: (path: string) => Promise<boolean>;
  /** Only under `enforce`, and with something locked. */
  locks?: Locks;
  /** As the latest turn left it. It is stored with the round's boundary. */
  state?: unknown;
}

function promptWith(locked: string[]): string {
  if (locked.length === 0) return GUARD_PROMPT;
  const list = locked.map((glob) => `- ${glob}`).join("\n");
  return `${GUARD_PROMPT}\n\nThese paths of the workspace are locked, and any change to them is undone:\n\n${list}`;
}

/** Undefined while the guard is off. */
export function guardOfRound(
  trial: Trial,
  sandbox: Sandbox,
  round: number,
  from: Boundary,
): RoundGuard | undefined {
  const { guard: mode = "off", locked: ofRun = [] } = trial.history.manifest.loop;
  if (mode === "off") return undefined;
  const locked = [...new Set([...(trial.task.locked ?? []), ...ofRun])];
  const told = new Set(toldUnits(trial.history));
  const requirements = trial.task.units.flatMap(({ id, requirement }) =>
    told.has(id) ? requirement : [],
  );
  const instruction = withContext(
    [trial.task.instruction, ...requirements].join("\n\n"),
    trial.spec.agent.context,
  );
  const shared = {
    mode,
    round,
    sandbox,
    instruction,
    locked,
    wasGiven: sandbox.whole ? undefined : givenPaths(trial),
    state: from.guardState,
  };
  if (mode === "observe") return { ...shared, prompt: "" };
  const locks = locked.length > 0 ? new Locks(trial, sandbox, round, locked) : undefined;
  return { ...shared, prompt: promptWith(locked), locks };
}
