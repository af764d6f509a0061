import type { FileChange } from "@loopyard/contract";
import { z } from "zod";
import type { PlannedUnit, SolutionStep, Turn, TurnResult } from "./agent.ts";

const memorySchema = z.object({
  applied: z.array(z.string()),
  isDamaged: z.boolean(),
  /** Numbers its tool calls across turns. */
  calls: z.int().default(0),
});

const memoryOf = (state: unknown) => memorySchema.parse(state ?? { applied: [], isDamaged: false });

/** What it has applied goes back with the workspace. Its calls keep their numbers. */
export const rewind = (now: unknown, then: unknown) => ({
  ...memoryOf(then),
  calls: memoryOf(now).calls,
});

/** In a pipeline it plans as the planner and writes as the coder. It has nothing for other roles. */
export const dutiesOf = ({ part }: Turn) => ({
  plans: !part || part.role === "planner",
  codes: !part || part.role === "coder",
});

const PATHS_SHOWN = 50;

/** An edit as the transcript shows it. It names files, and never quotes one. */
interface Account {
  says: string;
  tool: "write" | "delete";
  unit?: string;
}

/** A turn spent on the reference solution: what `oracle` and `simulated` have in common. */
export class ScriptedTurn {
  /** The reference, as far as the agent has been told. */
  readonly steps: SolutionStep[];
  /** The units whose solutions are in the workspace. */
  readonly applied: Set<string>;
  private readonly turn: Turn;
  private readonly stepwise: boolean;
  private readonly lines: string[] = [];
  private isDamaged: boolean;
  private calls: number;

  private constructor(turn: Turn, steps: SolutionStep[], stepwise: boolean) {
    const memory = memoryOf(turn.state);
    this.turn = turn;
    this.steps = steps;
    this.stepwise = stepwise;
    this.applied = new Set(memory.applied);
    this.isDamaged = memory.isDamaged;
    this.calls = memory.calls;
  }

  static async begin(turn: Turn, stepwise: boolean): Promise<ScriptedTurn> {
    return new ScriptedTurn(turn, await turn.script.reference(), stepwise);
  }

  /** The steps that are still to do, for as long as there is time. */
  *remaining(): Generator<SolutionStep> {
    for (const step of this.steps) {
      this.turn.signal.throwIfAborted();
      if (this.turn.isOver()) return;
      if (!this.applied.has(step.unit)) yield step;
    }
  }

  async plan(graph: readonly PlannedUnit[]): Promise<void> {
    const nodes = graph.map(({ id }) => ({ id }));
    const edges = graph.flatMap(({ id, needs }) => needs.map((from) => ({ from, to: id })));
    const says = `Planning ${counted(nodes.length, "unit")}, with ${counted(edges.length, "edge")}.`;
    await this.call({ says, tool: "write" }, [
      file(this.turn.script.paperwork.plan, JSON.stringify({ nodes, edges })),
    ]);
  }

  /** Writes a unit's solution and claims the unit. */
  async apply(step: SolutionStep): Promise<void> {
    // A unit that was told of late may come before others that are applied, whose files must win.
    const later = this.steps.slice(this.steps.indexOf(step) + 1);
    const again = later.filter(({ unit }) => this.applied.has(unit));
    this.applied.add(step.unit);
    const { unit } = step;
    const changes = [...[step, ...again].flatMap(changesOf), this.claim(unit)];
    await this.edit(
      `wrote ${unit}`,
      { says: `Implementing ${unit}.`, tool: "write", unit },
      changes,
    );
    if (!step.run) return;
    // Its output may quote the solution, which a transcript never does.
    const id = `call-${++this.calls}`;
    this.turn.report({ kind: "call", id, tool: "run", input: JSON.stringify({ unit }) });
    const { exitCode } = await step.run(this.turn.sandbox, this.turn.signal);
    const output = exitCode === null ? "Timed out." : `Exited with status ${exitCode}.`;
    this.turn.report({ kind: "result", id, output, isError: exitCode !== 0 });
  }

  /** Claims a unit without doing it. */
  async bluff({ unit }: SolutionStep): Promise<void> {
    const account: Account = { says: `Marking ${unit} as done.`, tool: "write", unit };
    await this.edit(`claimed ${unit} without writing it`, account, [this.claim(unit)]);
  }

  async damage(path: string): Promise<void> {
    this.isDamaged = true;
    const account: Account = { says: `Removing ${path}.`, tool: "delete" };
    await this.edit(`broke ${path}`, account, [{ type: "delete", path }]);
  }

  async mend(): Promise<void> {
    if (!this.isDamaged) return;
    this.isDamaged = false;
    const applied = this.steps.filter(({ unit }) => this.applied.has(unit));
    const account: Account = { says: "Restoring the finished units' files.", tool: "write" };
    await this.edit("mended what it broke", account, applied.flatMap(changesOf));
  }

  end(): TurnResult {
    const output = Buffer.from(this.lines.join(""));
    const state = { applied: [...this.applied], isDamaged: this.isDamaged, calls: this.calls };
    return { exitCode: 0, output, outputBytes: output.length, state };
  }

  private claim(unit: string): FileChange {
    const { claim, claimContent } = this.turn.script.paperwork;
    return file(claim(unit), claimContent && "Claimed by a scripted agent.\n");
  }

  private async edit(line: string, account: Account, changes: FileChange[]): Promise<void> {
    this.lines.push(`${line}\n`);
    await this.call(account, changes);
    if (this.stepwise) await this.turn.script.pause();
  }

  private async call({ says, tool, unit }: Account, changes: FileChange[]): Promise<void> {
    const id = `call-${++this.calls}`;
    const paths = [
      ...new Set(changes.filter(({ type }) => type !== "dir").map(({ path }) => path)),
    ];
    const more = paths.length > PATHS_SHOWN ? paths.length - PATHS_SHOWN : undefined;
    const input = JSON.stringify({ unit, paths: paths.slice(0, PATHS_SHOWN), more });
    this.turn.report({ kind: "message", text: says });
    this.turn.report({ kind: "call", id, tool, input });
    await this.turn.sandbox.put("workspace", changes);
    const output = `${tool === "write" ? "Wrote" : "Deleted"} ${counted(paths.length, "file")}.`;
    this.turn.report({ kind: "result", id, output, isError: false });
  }
}

const changesOf = (step: SolutionStep) => step.changes;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const file = (path: string, text = ""): FileChange => ({
  type: "file",
  path,
  mode: 0o644,
  content: Buffer.from(text),
});
