import { createGuard } from "../src/index.ts";

export const PLACE = { workspace: "/workspace", home: "/home/agent" };

/** A guard under `enforce`, over a workspace that holds `files`. */
export function guardWith({ files = undefined, ...options } = {}) {
  const readFile = files && (async (path) => files[path.replace("/workspace/", "")]);
  const guard = createGuard({ mode: "enforce", ...PLACE, readFile, ...options });
  const run = (command) => guard.judge({ kind: "command", command });
  /** The rules that object to the last of these commands. */
  const rulesAfter = async (...commands) => (await Promise.all(commands.map(run))).at(-1).rules;
  return { guard, run, rulesAfter };
}
