import type { AgentRole } from "@loopyard/contract";
import type { PathChange, Round, Snapshot } from "@loopyard/loops";
import { type Breach, forbiddenIn, isCache, type Limits, limitsOf } from "./controls.ts";
import { FOLDER, type Inputs, REPORT_PATHS, type Reader, rolePrompt } from "./prompts.ts";

const PATHS_LISTED = 20;
/** Any role but the coder gets at most this much of the time that is left. */
const SHARE_OF_TIME = 1 / 4;

const pathsOf = (changes: readonly PathChange[]) => changes.map(({ path }) => path);

export const describeBreach = ({ what, paths }: Breach) =>
  `${what}: ${paths.slice(0, PATHS_LISTED).join(", ")}${paths.length > PATHS_LISTED ? " and more" : ""}`;

/** Starts the agent in each role, and holds it to what that role may do. */
export class Crew {
  readonly round: Round;
  readonly limits: Limits;
  /** The coder's, from 1. */
  attempt = 1;

  constructor(round: Round) {
    this.round = round;
    this.limits = limitsOf(round.pipeline);
  }

  /** Gives the role's report, which is empty if it wrote none. The work is left as it was. */
  async consult(role: Reader, inputs: Inputs): Promise<string> {
    const { round } = this;
    if (round.isOver()) return "";
    const before = await round.snapshot();
    await round.write(REPORT_PATHS[role], "");
    await this.start(role, inputs);
    const report = (await round.read(REPORT_PATHS[role])) ?? "";
    const left = await round.snapshot();
    const paths = pathsOf(await round.changes(before, left)).filter((path) => !isCache(path));
    await round.restore(before);
    if (paths.length > 0) {
      await this.report(
        role,
        {
          control: "read-only",
          what: `The ${role}'s edits were undone`,
          paths,
        },
        left,
      );
    }
    return report
      .replace(/^\uFEFF/, "")
      .replace(/\r\n/g, "\n")
      .replaceAll("\0", "")
      .trim();
  }

  /**
   * Lets a role edit, and then puts back as in `before` what it may not change. `own` finds what is
   * forbidden to this role alone. Gives what was put back.
   */
  async employ(
    role: "reproducer" | "coder",
    inputs: Inputs,
    before: Snapshot,
    own: (changes: PathChange[]) => Breach,
  ): Promise<Breach[]> {
    const { round } = this;
    await this.start(role, inputs);
    const left = await round.snapshot();
    const all = await round.changes(before, left);
    const isLitter = ({ path, change }: PathChange) => change === "added" && isCache(path);
    const changes = all.filter((one) => !isLitter(one));
    const breaches = [...forbiddenIn(changes, this.limits), own(changes)].filter(
      ({ paths }) => paths.length > 0,
    );
    const only = [...pathsOf(all.filter(isLitter)), ...breaches.flatMap(({ paths }) => paths)];
    if (only.length > 0) await round.restore(before, { only });
    for (const breach of breaches) await this.report(role, breach, left);
    return breaches;
  }

  /** `found` is the workspace as the control found it. No checkpoint may have that. */
  report(role: AgentRole, breach: Breach, found?: Snapshot): Promise<void> {
    const paths = breach.paths.slice(0, PATHS_LISTED);
    return this.round.record({
      type: "control.applied",
      role,
      ...breach,
      paths,
      snapshot: found?.hash,
    });
  }

  private async start(role: AgentRole, inputs: Inputs): Promise<void> {
    const { round, attempt } = this;
    if (round.isOver()) return;
    const instruction = await this.bounded(role, "The instruction", round.instruction.trim());
    const shown: Inputs = {};
    for (const [title, text] of Object.entries(inputs)) {
      shown[title] = text && (await this.bounded(role, title, text));
    }
    const timeoutMs = Math.ceil(round.timeLeftMs() * (role === "coder" ? 1 : SHARE_OF_TIME));
    const prompt = rolePrompt(round, role, instruction, shown, new Date(Date.now() + timeoutMs));
    await round.prompt(prompt, { role, attempt, timeoutMs });
  }

  /** Nothing is lost: what does not fit in the prompt is in a file. */
  private async bounded(role: AgentRole, title: string, text: string): Promise<string> {
    const { maxInput } = this.limits;
    if (text.length <= maxInput) return text;
    const path = `${FOLDER}/whole/${title.toLowerCase().replace(/\W+/g, "-")}.md`;
    await this.round.write(path, text);
    const what = `A text of ${text.length} characters was cut to ${maxInput}`;
    await this.report(role, { control: "input", what, paths: [path] });
    return `${text.slice(0, maxInput).replace(/[\ud800-\udbff]$/, "")}\n\n[Cut short. All of it is in ${path}.]`;
  }
}
