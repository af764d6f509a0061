import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { connectDocker, DockerHost, sandboxChoice } from "@loopyard/sandbox";
import * as stored from "@loopyard/store";
import { createDatabase, seedRun } from "@loopyard/store/testing";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { Providers } from "../src/providers.ts";
import { oncePerInstallation } from "../src/work-lock.ts";
import { eventually, logger } from "./support.ts";

const never = new AbortController().signal;
const DOCKER = sandboxChoice("docker", process.env);
const TASK = { id: "seed", version: "v1" };

async function installation() {
  const [database, dir] = [await createDatabase(), scratch()];
  const store = await stored.openStore({ database, blobs: await stored.openFolderBlobs(dir) });
  const { api } = await connectDocker(DOCKER);
  const providers = new Providers({ store, logger, cacheDir: dir, sharesImages: true });
  const run = await seedRun(store, { attempts: 3 });
  onTestFinished(async () => {
    await stored.revokeLeases(store);
    await store.prisma.preparedImage.deleteMany();
    await providers.tidy([DOCKER]);
    await store.close();
    await database.drop();
  });
  async function trial() {
    const claim = { ...(await run.claim()), sandbox: undefined };
    return { ...claim, sandboxes: providers.forTrial(DOCKER, claim, TASK) };
  }
  // No two builds of it are alike.
  const install = `cat /proc/sys/kernel/random/uuid > luck # ${randomUUID()}`;
  const recipe = { image: { name: "busybox:stable" }, base: [], install };
  const has = ({ id }) =>
    api
      .getImage(id)
      .inspect()
      .then(Boolean, () => false);
  const remove = ({ id }) => api.getImage(id).remove({ force: true });
  return { store, dir, api, run, providers, trial, recipe, has, remove };
}

describeWith(["docker", "postgres"], "a team's images", () => {
  it("reach an engine that lacks them with the same id, and go when forgotten", async () => {
    const { store, run, providers, trial, recipe, has, remove } = await installation();
    const [first, second] = [await trial(), await trial()];
    const image = await first.sandboxes.prepare(recipe, never);
    await remove(image);
    expect(await second.sandboxes.prepare(recipe, never)).toEqual(image);
    const owner = second.lease.trialId;
    const sandbox = await second.sandboxes.start({ image, role: "grader", owner }, never);
    expect(await sandbox.get("workspace", "luck", 99)).toHaveLength(37);
    await sandbox.destroy();

    const [held] = await stored.imageBlobs(store);
    expect(held).toMatchObject({ imageId: image.id, tasks: [TASK] });
    expect(await stored.forgetImage(store, held.key)).toBe(false);
    await providers.tidy([]);
    expect(await has(image)).toBe(true);
    const content = Buffer.from(`FROM busybox:stable\nENV LUCK=${randomUUID()}`);
    const context = [{ type: "file", path: "Dockerfile", mode: 0o644, content }];
    const service = await second.sandboxes.serviceImage(
      { dockerfile: "Dockerfile", context },
      never,
    );
    await stored.cancelRun(store, run.runId);
    await stored.revokeLeases(store);
    expect(await stored.forgetImage(store, held.key, new Date(0))).toBe(false);
    expect(await stored.forgetImage(store, held.key)).toBe(true);
    expect(await stored.forgetImage(store, service.id)).toBe(true);
    await providers.tidy([]);
    expect([await has(image), await has({ id: "busybox:stable" })]).toEqual([false, true]);
    expect(await has(service)).toBe(false);
  });

  it("are built again when their blobs are lost", async () => {
    const { store, dir, trial, recipe, has, remove } = await installation();
    const { sandboxes } = await trial();
    const lost = await sandboxes.prepare(recipe, never);
    await remove(lost);
    const [{ blobs }] = await stored.imageBlobs(store);
    rmSync(join(dir, stored.blobKeyOf(blobs.at(-1))));
    const image = await sandboxes.prepare(recipe, never);
    expect([image.id === lost.id, await has(image)]).toEqual([false, true]);
  });

  it("have one builder at a time, and another once that has lost its lease", async () => {
    const { store, trial } = await installation();
    const trials = [await trial(), await trial(), await trial()];
    const builders: number[] = [];
    let [made, looks] = [undefined, 0];
    const obtain = (n: number) =>
      oncePerInstallation(
        { store, lease: trials[n].lease, signal: never },
        {
          key: "image",
          async find() {
            looks += 1;
            return made;
          },
          async make() {
            if (builders.push(n) === 1) await new Promise(() => {});
            made = `by ${n}`;
            return made;
          },
        },
      );
    void obtain(0);
    await eventually(() => builders).toEqual([0]);
    const others = Promise.all([obtain(1), obtain(2)]);
    await eventually(() => looks).toBeGreaterThan(6);
    expect(builders).toEqual([0]);
    await stored.interruptTrial(store, trials[0].lease, { reason: "died" });
    expect(await others).toEqual([made, made]);
    expect(builders).toHaveLength(2);
  });

  it("leave no container of an earlier holder while the trial runs elsewhere", async () => {
    const { store, api, providers, trial, recipe } = await installation();
    const owned = async ({ lease, sandboxes }) => {
      const image = await sandboxes.prepare(recipe, never);
      await sandboxes.start({ image, role: "agent", owner: lease.trialId }, never);
    };
    await owned(await trial());
    await stored.revokeLeases(store);
    await owned(await trial());
    await providers.tidy([]);
    const filters = { label: [`loopyard.installation=${store.installation}`] };
    const left = [
      ...(await api.listContainers({ all: true, filters })),
      ...(await api.listVolumes({ filters })).Volumes,
    ];
    expect(left.map(({ Labels }) => Labels["loopyard.fence"])).toEqual(Array(5).fill("2"));
  });

  it("are tidied with a warning for a failure, and none for an engine that is away", async () => {
    const { store, trial, recipe } = await installation();
    const warn = vi.fn();
    const providers = new Providers({ store, logger: { warn }, cacheDir: scratch() });
    await providers.tidy([sandboxChoice("docker", { DOCKER_HOST: `unix://${scratch()}/absent` })]);
    expect(warn).not.toHaveBeenCalled();

    const { lease, sandboxes } = await trial();
    const image = await sandboxes.prepare(recipe, never);
    await sandboxes.start({ image, role: "grader", owner: lease.trialId }, never);
    const broken = { ...store, prisma: undefined };
    await new Providers({ store: broken, logger: { warn }, cacheDir: scratch() }).tidy([DOCKER]);
    expect(warn).toHaveBeenCalledOnce();
  });

  it("are on an engine that tells what it has", async () => {
    const facts = await new DockerHost(DOCKER, "test").facts();
    for (const amount of [facts.cpus, facts.memoryBytes, facts.freeDiskBytes]) {
      expect(amount).toBeGreaterThan(0);
    }
  });

  it.runIf(DOCKER.env.DOCKER_HOST?.startsWith("unix://"))(
    "are on an engine that is missed at once, and asked again only when it is back",
    async () => {
      const engine = { isAway: false, asked: 0 };
      const path = join(scratch(), "relay.sock");
      const relay = createServer((socket) => {
        socket.on("error", () => {});
        socket.on("data", (request) => {
          if (engine.isAway) socket.destroy();
          else if (request.includes("GET /info")) engine.asked += 1;
        });
        const real = connect(DOCKER.env.DOCKER_HOST.slice("unix://".length));
        socket.once("close", () => real.destroy());
        socket.pipe(real.on("error", () => {})).pipe(socket);
      }).listen(path);
      onTestFinished(() => void relay.close());
      const host = new DockerHost({ ...DOCKER, env: { DOCKER_HOST: `unix://${path}` } }, "test");

      const { machine, cpus } = await host.facts();
      expect(await host.facts()).toMatchObject({ machine, cpus });
      expect(engine.asked).toBe(1);
      engine.isAway = true;
      await expect(host.facts()).rejects.toThrow(/hang up|ECONNRESET/);
      engine.isAway = false;
      expect(await host.facts()).toMatchObject({ machine, cpus });
      expect(engine.asked).toBe(2);
    },
  );
});
