import { type AgentStep, Fault } from "@loopyard/contract";
import type { Guarding, Listener } from "../agent.ts";
import { type Fields, fields, text } from "../cli/events.ts";
import type { Audit, Hooks } from "./hooks.ts";

const NO_OBJECTION = "{}";

function parsed(body: string): Fields {
  try {
    return fields(JSON.parse(body));
  } catch {
    return {};
  }
}

/** The far end of a program's hook, for one start of it. It fails the round unless the hook is live throughout. */
export class HookSession implements Listener {
  readonly path: string;
  /** Takes the steps that the program's own stream leaves out. */
  report: (step: AgentStep) => void = () => {};
  readonly #title: string;
  readonly #hooks: Hooks;
  readonly #guard: Guarding;
  readonly #audit: Audit;
  #isLive = false;

  constructor(title: string, hooks: Hooks, guard: Guarding) {
    this.#title = title;
    this.#hooks = hooks;
    this.#guard = guard;
    this.#audit = hooks.audit();
    this.path = guard.listen(this);
  }

  async answer(body: string): Promise<string | undefined> {
    const event = parsed(body);
    if (event.hook_event_name === "PreToolUse") return this.#decide(event);
    if (event.hook_event_name !== "UserPromptSubmit") return undefined;
    this.#isLive = true;
    return NO_OBJECTION;
  }

  proveLive(): boolean {
    if (this.#isLive) return true;
    const causes =
      "Its args, its env or the workspace's settings may turn hooks off, or its version may lack them";
    this.#fail(`called its model before it had run the hook. ${causes}`);
    return false;
  }

  /** For each step of the program's stream. */
  check(step: AgentStep): void {
    if (step.kind === "call") this.proveLive();
    this.#fail(this.#audit.check(step));
  }

  end(stderr: string): void {
    this.#fail(this.#audit.checkComplaints?.(stderr));
  }

  async #decide(event: Fields): Promise<string> {
    const [tool, input, cwd] = [text(event.tool_name), fields(event.tool_input), text(event.cwd)];
    const acts = this.#hooks.actsOf(tool, input).map((act) => ({ ...act, cwd: cwd || undefined }));
    const id = this.#hooks.sharesIds ? text(event.tool_use_id) : undefined;
    // No hook follows a call that failed, so the previous call's work is looked at here.
    const notice = await this.#guard.keepLocks();
    const refusal = await this.#guard.judge({ id, tool, acts });
    for (const step of this.#audit.judged({ id, tool, acts }, refusal, input)) this.report(step);
    if (!refusal && !notice) return NO_OBJECTION;
    // Never "allow", which would override the program's own rules.
    const denial = refusal && { permissionDecision: "deny", permissionDecisionReason: refusal };
    return JSON.stringify({
      hookSpecificOutput: { hookEventName: "PreToolUse", ...denial, additionalContext: notice },
    });
  }

  #fail(what: string | undefined): void {
    if (what)
      this.#guard.fail(
        new Fault("infrastructure", `The guard's hook is not live: ${this.#title} ${what}.`),
      );
  }
}
