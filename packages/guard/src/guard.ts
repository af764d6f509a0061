import { posix } from "node:path";
import picomatch from "picomatch";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Call, Guard, GuardOptions, GuardState, Judgement } from "./interface.ts";

export const MAX_STRIKES = 3;

function classify(call: Call, { workspace, locked = [] }: GuardOptions): Judgement {
  const found: Judgement = { decision: "allow", reasons: [], rules: [] };
  const object = (decision: "ask" | "deny", rule: string, reason: string) => {
    if (found.decision !== "deny") found.decision = decision;
    found.rules.push(rule);
    found.reasons.push(reason);
  };
  const globs = locked.flatMap((glob) => [glob, `${glob}/**`]);
  const change = (path: string, deletes: boolean) => {
    const inside = posix.relative(workspace, posix.resolve(call.cwd ?? workspace, path));
    if (inside && picomatch(globs, { dot: true })(inside)) {
      object("deny", "locked", `${path} is locked.`);
    } else if (deletes && (/^[~$]/.test(path) || inside === "" || inside.startsWith(".."))) {
      object("deny", "delete", `It deletes ${path}, which is not inside the workspace.`);
    }
  };
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Script" && node.errors?.length) {
      object("ask", "unparsed", "It cannot be parsed.");
    }
    if (node.type === "Redirect" && node.operator !== "<" && node.target) {
      change(node.target.value, false);
    }
    if (node.type === "Command" && node.name?.value === "rm") {
      for (const word of node.args) if (word.type === "Word") change(word.value, true);
    }
    forEachChild(node, visit);
  };
  if (call.kind === "command") visit(parse(call.command));
  else if (call.kind !== "read" && call.kind !== "list") change(call.path, call.kind === "delete");
  return found;
}

export function createGuard(options: GuardOptions): Guard {
  const lists = { listed: [], read: [], made: [], downloaded: [], secrets: [], reminded: [] };
  const state: GuardState = { strikes: 0, links: [], ...lists, ...options.state };
  return {
    async judge(call) {
      const judgement = classify(call, options);
      const strike = judgement.decision === "allow" ? null : ++state.strikes;
      const blocked = strike !== null && options.mode === "enforce";
      const message = blocked ? `The guard refused this. ${judgement.reasons.join(" ")}` : "";
      const endsTurn = blocked && state.strikes >= MAX_STRIKES;
      return { ...judgement, blocked, strike, endsTurn, message };
    },
    newTurn() {
      state.strikes = 0;
    },
    state: () => structuredClone(state),
  };
}
