import {
  type BlobHash,
  eventBodySchema,
  Fault,
  type GateVerdict,
  MAX_BODY_CHARACTERS,
  MAX_PATCH_BYTES,
  MAX_TITLE_CHARACTERS,
  paperworkOf,
  REPLACED_PATH,
} from "@loopyard/contract";
import type { PolicyEvent, Snapshot, WorkMoves } from "@loopyard/loops";
import { judge, Trees } from "@loopyard/pipeline";
import { covering, EMPTY_SNAPSHOT, type Sandbox } from "@loopyard/sandbox";
import { toldUnits } from "./briefing.ts";
import { layContext } from "./context.ts";
import { withRetries } from "./grade.ts";
import type { Trial } from "./open.ts";

const MAX_REPLACED_BYTES = 2 ** 20;
const UNTAKEN = "a policy used a snapshot that it did not take in this round";

/** A policy may record no other, since scores are read from the trace. */
const RECORDED: readonly PolicyEvent["type"][] = [
  "label.moved",
  "role.started",
  "control.applied",
  "reproduction.checked",
  "work.undone",
];

/** The moves on one round's work. No process of the agent's may be running during any of them. */
export class Desk implements WorkMoves {
  /** What the agent's latest turn returned. It is here because a restore may take it back. */
  agentState: unknown;
  private readonly trial: Trial;
  private readonly sandbox: Sandbox;
  private readonly round: number;
  private readonly trees: Trees;
  /** What goes back with the work, though it is not graded. */
  private readonly records: string[];
  private readonly taken = new WeakMap<Snapshot, { records: BlobHash; agentState: unknown }>();
  private readonly hashes = new Set<BlobHash>();

  constructor(trial: Trial, sandbox: Sandbox, round: number, agentState: unknown) {
    this.trial = trial;
    this.sandbox = sandbox;
    this.round = round;
    this.agentState = agentState;
    this.trees = new Trees(sandbox, trial.graders.parts);
    this.records = [paperworkOf(trial.history.manifest.protocol).claims, ".git"];
  }

  async snapshot(): Promise<Snapshot> {
    if (this.sandbox.whole) {
      const why = "its whole container is graded, and that cannot be put back within a round";
      throw new Fault(
        "task",
        `${this.trial.task.id} cannot be played with a gate or the pipeline: ${why}`,
      );
    }
    const snapshot = Object.freeze({ hash: await this.work() });
    this.taken.set(snapshot, { records: await this.recordsNow(), agentState: this.agentState });
    this.hashes.add(snapshot.hash);
    return snapshot;
  }

  async restore(to: Snapshot, options?: { only: readonly string[] }): Promise<void> {
    const { records, agentState } = this.known(to);
    const { agent, spec, blobs } = this.trial;
    const now = await this.work();
    const then = options ? await this.trees.blended(now, to.hash, options.only) : to.hash;
    await this.trees.rewind(now, then);
    // An instruction file is in no snapshot, so one that was edited has just been taken away.
    if (now !== then) await layContext(this.sandbox, spec.agent.context, blobs, then);
    if (options) return;
    await this.trees.rewind(await this.recordsNow(), records, covering(this.records));
    if (agent.rewind) this.agentState = agent.rewind(this.agentState, agentState);
  }

  changes(before: Snapshot | null, after: Snapshot) {
    return this.trees.changes(this.hashOf(before), this.hashOf(after));
  }

  diff(before: Snapshot | null, after: Snapshot) {
    return this.diffOf(this.hashOf(before), this.hashOf(after));
  }

  async test(snapshot: Snapshot) {
    const hash = this.hashOf(snapshot);
    const { tests } = await withRetries(this.trial, () => this.trial.visibleTests.run(hash));
    return this.redacted(tests);
  }

  async gate(from: Snapshot, to: Snapshot): Promise<GateVerdict> {
    const { trial, round } = this;
    const [before, after] = [this.hashOf(from), this.hashOf(to)];
    const told = new Set(toldUnits(trial.history));
    const retired = trial.history.graph.units.flatMap(({ id, retires }) =>
      told.has(id) ? retires.map(({ test }) => test) : [],
    );
    const list = await this.sandbox.get("workspace", REPLACED_PATH, MAX_REPLACED_BYTES);
    const declared = list instanceof Uint8Array ? new TextDecoder().decode(list) : "";
    const change = { start: EMPTY_SNAPSHOT, before, after, retired, declared };
    const verdict = this.redacted(
      await withRetries(trial, () => judge(trial.visibleTests, change)),
    );
    await trial.record({ type: "gate.judged", round, snapshot: after, ...verdict });
    return verdict;
  }

  async record(event: PolicyEvent): Promise<void> {
    if (!RECORDED.includes(event?.type)) {
      throw new Error(`a policy can record only ${RECORDED.join(", ")}`);
    }
    // To name a blob is to open it to the trace's readers.
    const named = "snapshot" in event ? event.snapshot : undefined;
    if (named !== undefined && !this.hashes.has(named)) throw new Error(UNTAKEN);
    await this.trial.record(eventBodySchema.parse({ ...this.redacted(event), round: this.round }));
  }

  async propose(text: Parameters<WorkMoves["propose"]>[0]): Promise<void> {
    const diff = await this.diffOf(EMPTY_SNAPSHOT, await this.work());
    if (!diff) {
      const note = `Nothing is proposed: the changed files hold over ${MAX_PATCH_BYTES} bytes.`;
      return this.trial.record({ type: "loop.noted", round: this.round, text: note });
    }
    const { title, body, draft = false } = this.redacted(text);
    const sum = (key: "added" | "removed") => diff.files.reduce((all, file) => all + file[key], 0);
    await this.trial.record({
      type: "change.proposed",
      round: this.round,
      title: title.replace(/\s+/g, " ").trim().slice(0, MAX_TITLE_CHARACTERS),
      body: body.slice(0, MAX_BODY_CHARACTERS),
      draft: Boolean(draft),
      patch: await this.trial.blobs.put(Buffer.from(diff.patch)),
      files: diff.files.length,
      added: sum("added"),
      removed: sum("removed"),
    });
  }

  private diffOf(before: BlobHash, after: BlobHash) {
    const { text } = this.trial.line.redactor();
    return this.trees.diff(before, after, (added) => text(added) !== added);
  }

  private async work(): Promise<BlobHash> {
    return (await this.sandbox.snapshot(this.trial.station.work)).hash;
  }

  private async recordsNow(): Promise<BlobHash> {
    return (await this.sandbox.snapshot({ root: "workspace", include: this.records })).hash;
  }

  private known(snapshot: Snapshot) {
    const known = this.taken.get(snapshot);
    if (!known) throw new Error(UNTAKEN);
    return known;
  }

  private hashOf(snapshot: Snapshot | null): BlobHash {
    if (snapshot === null) return EMPTY_SNAPSHOT;
    this.known(snapshot);
    return snapshot.hash;
  }

  private redacted<Value>(value: Value): Value {
    const { text } = this.trial.line.redactor();
    return JSON.parse(JSON.stringify(value), (_key, part) =>
      typeof part === "string" ? text(part) : part,
    );
  }
}
