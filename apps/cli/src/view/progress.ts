import type { RunSummary, RunView, TraceEvent, TrialView } from "@loopyard/contract";
import { createLogUpdate } from "log-update";
import { countsOf } from "./scores.ts";
import { type Colors, colorsFor, safeLine } from "./text.ts";
import { TrialStory } from "./trial-story.ts";

const FRAME_MS = 100;

/** Tells what happens in a run, line by line. A terminal also gets a status for each trial. */
export class ProgressView {
  readonly #stream: NodeJS.WriteStream;
  readonly #colors: Colors;
  readonly #labelOf: (trial: TrialView) => string;
  readonly #stories = new Map<string, { label: string; story: TrialStory }>();
  #screen?: ReturnType<typeof createLogUpdate>;
  readonly #timer?: NodeJS.Timeout;
  readonly #startedAt = performance.now();
  #counts: string;

  constructor(run: RunView, stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#colors = colorsFor(stream);
    this.#counts = countsOf(run);
    const isOnOtherTask = ({ task }: TrialView) => task !== run.trials[0]?.task;
    const hasManyTasks = run.spec.tasks.length > 1 || run.trials.some(isOnOtherTask);
    // A matrix's entries begin alike, and are told apart by their ends.
    const longest = run.spec.agents.some(({ levels }) => levels) ? 200 : 30;
    const label = ({ task, agent, attempt }: TrialView) =>
      (hasManyTasks ? `${safeLine(task, 30)} ` : "") +
      safeLine(agent, longest) +
      (run.spec.attempts > 1 ? ` #${attempt}` : "");
    const width = Math.max(0, ...run.trials.map((trial) => label(trial).length));
    this.#labelOf = (trial) => this.#colors.cyan(label(trial).padEnd(width));
    if (stream.isTTY && process.env.TERM !== "dumb") {
      // Hiding the cursor would install signal handlers that compete with the command's own.
      this.#screen = createLogUpdate(stream, { showCursor: true });
      this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
    }
  }

  onRun(run: RunSummary): void {
    this.#counts = countsOf(run);
  }

  onEvent(trial: TrialView, event: TraceEvent): void {
    const entry = this.#stories.get(trial.id) ?? {
      label: this.#labelOf(trial),
      story: new TrialStory(this.#colors),
    };
    this.#stories.set(trial.id, entry);
    for (const line of entry.story.tell(event)) this.say(`${entry.label}  ${line}`);
    if (event.type === "trial.ended") this.#stories.delete(trial.id);
  }

  say(line: string): void {
    this.#screen?.clear();
    this.#stream.write(`${line}\n`);
    this.#draw();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#screen?.clear();
    this.#screen = undefined;
  }

  #draw(): void {
    if (!this.#screen) return;
    const room = Math.max(1, Math.floor((this.#stream.rows || 24) / 3));
    const statuses = [...this.#stories.values()]
      .slice(0, room)
      .map(({ label, story }) => `${label}  ${story.status}`);
    const seconds = Math.floor((performance.now() - this.#startedAt) / 1000);
    this.#screen(["", ...statuses, this.#colors.dim(`${this.#counts}; ${seconds}s`)].join("\n"));
  }
}
