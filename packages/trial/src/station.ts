import {
  type BlobHash,
  type Boundary,
  type Paperwork,
  paperworkOf,
  sizeAskedBy,
} from "@loopyard/contract";
import { type Image, readSnapshot, type Sandbox, type Selection } from "@loopyard/sandbox";
import { hidingContext, layContext } from "./context.ts";
import { inEnvironment } from "./environment.ts";
import type { TrialParts } from "./parts.ts";

/** All that an agent has left behind. */
export interface Capture extends Pick<Boundary, "snapshot" | "notes" | "home"> {
  claims: string[];
  omitted: string[];
}

/** The agent's sandbox. It is started from a boundary when first needed, and kept between rounds. */
export class Station {
  /** The part of the workspace that is graded. */
  readonly work: Selection;
  private readonly parts: TrialParts;
  private readonly image: Image;
  private readonly paperwork: Paperwork;
  /** The agent's own records. They are kept from round to round, and never graded. */
  private readonly ungraded: string[];
  private sandbox?: Sandbox;

  constructor(parts: TrialParts, image: Image) {
    this.parts = parts;
    this.image = image;
    this.paperwork = paperworkOf(parts.spec.protocol);
    this.ungraded = [...this.paperwork.folders, ".git"];
    this.work = { root: "workspace", exclude: [...this.ungraded, ...parts.task.ignore] };
  }

  async open(boundary: Boundary): Promise<Sandbox> {
    const sandbox = this.sandbox ?? (await this.start(boundary));
    await layContext(sandbox, this.parts.spec.agent.context, this.parts.blobs, boundary.snapshot);
    return sandbox;
  }

  private async start({ snapshot, notes, home }: Boundary): Promise<Sandbox> {
    const { sandboxes, spec, task, blobs, signal } = this.parts;
    const { context, environment } = spec.agent;
    const asked = sizeAskedBy(environment);
    const cpus = asked.cpus ?? task.environment.cpus;
    const memoryBytes = asked.memoryBytes ?? task.environment.memoryBytes;
    const wanted = { image: this.image, owner: spec.id, cpus, memoryBytes };
    const started = await sandboxes.start({ ...wanted, role: "agent", side: "agent" }, signal);
    const sandbox = hidingContext(inEnvironment(started, environment), context, blobs);
    this.sandbox = sandbox;
    await (sandbox.whole?.restore(snapshot) ?? sandbox.restore("workspace", snapshot));
    if (notes) await sandbox.restore("workspace", notes);
    if (home) await sandbox.restore("home", home);
    return sandbox;
  }

  /** The sandbox must have been halted. */
  async capture(sandbox: Sandbox): Promise<Capture> {
    if (sandbox.whole) {
      const { snapshot, apart: notes } = await sandbox.whole.copy(this.paperwork.folders);
      return { snapshot, notes, home: null, claims: await this.claimsIn(notes), omitted: [] };
    }
    const work = await sandbox.snapshot(this.work);
    const notes = await sandbox.snapshot({ root: "workspace", include: this.ungraded });
    const home = await sandbox.snapshot({ root: "home" });
    const claims = await this.claimsIn(notes.hash);
    return {
      snapshot: work.hash,
      notes: notes.hash,
      home: home.hash,
      claims,
      omitted: work.omitted,
    };
  }

  async close(): Promise<void> {
    await this.sandbox?.destroy();
  }

  private async claimsIn(notes: BlobHash): Promise<string[]> {
    const { claim, claimContent } = this.paperwork;
    const paths = (await readSnapshot(this.parts.blobs, notes))
      .filter((entry) =>
        claimContent ? entry.type === "file" && entry.size > 0 : entry.type !== "delete",
      )
      .map(({ path }) => path.normalize());
    // A folder counts too, and it is listed only by what it holds.
    const depth = claim("unit").split("/").length;
    const claimed = new Set(paths.map((path) => path.split("/", depth).join("/")));
    const ids = this.parts.task.units.map(({ id }) => id);
    return ids.filter((id) => claimed.has(claim(id).normalize()));
  }
}
