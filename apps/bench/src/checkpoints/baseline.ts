// The baseline: the method of the LoopsBench harness, written here from a description of it. It is
// not that harness's code, and it leaves out that harness's 15-second poll.
import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Task } from "@loopyard/contract";
import { type PlainContainer, WORKSPACE } from "./plain-container.ts";
import type { Rig } from "./rig.ts";

const COMMIT = `git init -q && git add -A &&
  git -c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -qm snapshot`;

export class Baseline {
  /** Where the edits are made. */
  readonly agent: PlainContainer;
  private readonly tester: PlainContainer;
  private readonly copy: string;

  private constructor(agent: PlainContainer, tester: PlainContainer, copy: string) {
    this.agent = agent;
    this.tester = tester;
    this.copy = copy;
  }

  /** `placeTests` puts them outside the workspace, once: the baseline pays nothing for them. */
  static async start(rig: Rig, task: Task, placeTests: string): Promise<Baseline> {
    const [agent, tester] = [await rig.plain(task), await rig.plain(task)];
    await tester.sh(placeTests);
    return new Baseline(agent, tester, join(rig.dir, "snapshot.tar"));
  }

  /** Copies the whole workspace out and in again, commits it, and runs every test. */
  async checkpoint(commands: readonly string[]) {
    const began = performance.now();
    const archive = await this.agent.handle.getArchive({ path: `${WORKSPACE}/.` });
    await pipeline(archive, createWriteStream(this.copy));
    await this.tester.sh("find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +");
    await this.tester.handle.putArchive(createReadStream(this.copy), { path: WORKSPACE });
    await this.tester.sh(COMMIT);
    const { ms: testMs, passed } = await this.tester.test(commands);
    return { ms: performance.now() - began, testMs, passed };
  }
}
