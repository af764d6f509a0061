import type { Boundary } from "@loopyard/contract";
import { GUARD_PROMPT, type GuardState } from "@loopyard/guard";
import type { Sandbox } from "@loopyard/sandbox";
import type { Trial } from "../open.ts";
import { Locks } from "./locks.ts";

/** What the turns of one round share of the guard. */
export interface RoundGuard {
  mode: "observe" | "enforce";
  round: number;
  sandbox: Sandbox;
  prompt: string;
  locked: string[];
  /** Only under `enforce`, and with something locked. */
  locks?: Locks;
  /** As the latest turn left it. It is stored with the round's boundary. */
  state?: GuardState;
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
  const shared = { mode, round, sandbox, locked, state: from.guardState as GuardState | undefined };
  if (mode === "observe") return { ...shared, prompt: "" };
  const locks = locked.length > 0 ? new Locks(trial, sandbox, round, locked) : undefined;
  return { ...shared, prompt: promptWith(locked), locks };
}
