import type { AgentStep, BlobStore, TestResult } from "@loopyard/contract";
import { type SnapshotEntry, storeSnapshot } from "@loopyard/sandbox";
import type { Results } from "@loopyard/scheduler";
import { dice } from "./chance.ts";
import { pathOf, sourceOf, type Unit } from "./long-task.ts";

const FAILURE =
  "AssertionError: expected the depth to be 3, and it is 4\n    at walk (walk.js:12:9)";

/** A made-up agent that writes units in order, and now and then breaks one and mends it later. */
export class LongAgent {
  readonly #units: Unit[];
  readonly #blobs: BlobStore;
  readonly #roll = dice(500);
  readonly #files = new Map<string, SnapshotEntry>();
  readonly #passing = new Map<Unit, string[]>();
  readonly #broken: Unit[] = [];
  #calls = 0;

  constructor(units: Unit[], blobs: BlobStore) {
    this.#units = units;
    this.#blobs = blobs;
  }

  get claims(): string[] {
    return [...this.#passing.keys()].map(({ id }) => id);
  }

  /** Edits until `share` of the units are written, and gives `count` steps that tell of it. */
  async work(share: number, count: number, breaks: boolean): Promise<AgentStep[]> {
    const written = this.#units.slice(0, this.#passing.size);
    const edited = this.#units.slice(written.length, Math.ceil(share * this.#units.length));
    if (this.#roll(4) === 0) edited.push(...this.#broken.splice(0, 2));
    for (const unit of edited) await this.#write(unit, unit.tests);
    const victim = written[this.#roll(written.length || 1)];
    if (victim && (breaks || this.#roll(8) === 0)) {
      await this.#write(victim, victim.tests.slice(1 + this.#roll(2)));
      this.#broken.push(victim);
      edited.push(victim);
    }
    const paths = edited.map(pathOf);
    return Array.from({ length: count }, (_, n) =>
      this.#step(n, paths[Math.floor((n * paths.length) / count)] ?? "src/walk.js"),
    );
  }

  snapshot(): Promise<string> {
    return storeSnapshot(this.#blobs, [...this.#files.values()]);
  }

  /** What each unit's tests would say of the workspace. */
  results(): Results {
    return new Map(
      this.#units.map((unit) => {
        const resultOf = (test: string): [string, TestResult] => [
          test,
          this.#passing.get(unit)?.includes(test)
            ? { unit: unit.id, test, status: "passed" }
            : { unit: unit.id, test, status: "failed", message: FAILURE },
        ];
        return [unit.id, { tests: new Map(unit.tests.map(resultOf)), unfinished: false }];
      }),
    );
  }

  /** The output of the tests that it has broken. */
  log(): Promise<string> {
    const logs = this.#broken.map(({ id, tests }) => [id, `not ok 1 - ${tests[0]}\n${FAILURE}\n`]);
    return this.#blobs.put(Buffer.from(JSON.stringify(Object.fromEntries(logs))));
  }

  async #write(unit: Unit, passing: string[]): Promise<void> {
    const [path, bytes] = [pathOf(unit), Buffer.from(sourceOf(unit, passing))];
    const hash = await this.#blobs.put(bytes);
    this.#files.set(path, { type: "file", path, mode: 0o644, size: bytes.length, hash });
    this.#passing.set(unit, passing);
  }

  #step(n: number, path: string): AgentStep {
    if (n % 3 === 0) {
      const text = `The walk in ${path} needs another look. `.repeat(1 + this.#roll(6));
      return { kind: n % 2 ? "reasoning" : "message", text };
    }
    if (n % 3 === 1) {
      const input = JSON.stringify({ command: `node --test ${path}` });
      return { kind: "call", id: `call-${++this.#calls}`, tool: "bash", input };
    }
    const output = `ok - ${path} walks its input\n`.repeat(1 + this.#roll(40));
    return { kind: "result", id: `call-${this.#calls}`, output, isError: this.#roll(20) === 0 };
  }
}
