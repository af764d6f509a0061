import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type RunView, SANDBOX_HEADER, type TraceEvent } from "@loopyard/contract";
import { sandboxChoice } from "@loopyard/sandbox";
import { createDatabase, sql, tinyTask } from "@loopyard/store/testing";
import { packFolder, packTask } from "@loopyard/tasks";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { pino } from "pino";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { emptyRedis, eventually, REDIS_URL } from "../../worker/test/support.ts";
import { openSocket } from "../src/owner/socket-fetch.ts";
import { type StackOptions, startStack } from "../src/stack/stack.ts";
import { loopyard, ownersOf, startLoopyard } from "./support.ts";

const LOCAL = sandboxChoice("local", process.env);
const CHOICE = { [SANDBOX_HEADER]: Buffer.from(JSON.stringify(LOCAL)).toString("base64") };
const LOOPBACK = { host: "127.0.0.1", port: 0 };
const WORKER = { worker: { choice: LOCAL, concurrency: 2 } };
const SILENT = pino({ level: "silent" });

const wordsTask = () => join(scratch(tinyTask("words")), "words");

function clientOf(origin: string, token?: string, socketPath?: string) {
  const socket = socketPath === undefined ? undefined : openSocket(socketPath);
  onTestFinished(() => socket?.close());
  async function send(path: string, value?: object, more = {}) {
    const gzip = value instanceof Uint8Array;
    const type = gzip ? "application/gzip" : "application/json";
    const response = await (socket?.fetch ?? fetch)(`${origin}/v1${path}`, {
      method: value ? "POST" : "GET",
      body: gzip ? value : JSON.stringify(value),
      headers: { authorization: `Bearer ${token}`, "content-type": type, ...more },
    });
    return { status: response.status, text: await response.text() };
  }
  const json = async (...args: Parameters<typeof send>) => JSON.parse((await send(...args)).text);
  return {
    send,
    json,
    async submit(agents: object[], headers = {}): Promise<RunView> {
      await send("/tasks", await buffer(await packTask(wordsTask())));
      return json("/runs", { tasks: ["words"], agents, loop: { rounds: 2 } }, headers);
    },
    /** The first trial's whole trace, as it streams. */
    async follow({ trials }: RunView): Promise<TraceEvent[]> {
      const accept = "text/event-stream";
      const { text } = await send(`/trials/${trials[0]?.id}/events`, undefined, { accept });
      return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data as string));
    },
    async ended({ id }: RunView): Promise<RunView> {
      await eventually(async () => (await json(`/runs/${id}`)).endedAt).not.toBeNull();
      return json(`/runs/${id}`);
    },
  };
}

/** Solves one unit a round, but hangs the first time that it plays round 2. */
function hangingAgent() {
  const dir = scratch();
  const [rounds, pid] = [join(dir, "rounds"), join(dir, "pid")];
  const command = `
    echo $LOOPYARD_ROUND >> "${rounds}"
    if [ $LOOPYARD_ROUND = 1 ]; then echo one > one.txt; exit; fi
    if [ -e "${pid}" ]; then echo two > two.txt; exit; fi
    rm one.txt; echo $$ > "${pid}.new"; mv "${pid}.new" "${pid}"; exec sleep 300`;
  const isAlive = () => {
    const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", readFileSync(pid, "utf8").trim()]);
    return /^\s*[^Z\s]/.test(String(stdout));
  };
  return {
    spec: { kind: "command", command },
    isAlive,
    untilHanging: () => eventually(() => existsSync(pid)).toBe(true),
    /** The trial went on from the end of round 1, once, and to the score it gets undisturbed. */
    async expectResumed(client: ReturnType<typeof clientOf>, run: RunView) {
      const events = await client.follow(run);
      expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
      const turns = events.filter(({ type }) => /interrupted|trial.ended/.test(type));
      expect(turns).toMatchObject([{ type: "trial.interrupted" }, { status: "scored" }]);
      expect((await client.ended(run)).trials).toMatchObject([
        { resolved: true, metrics: { rounds: 2, regressionEvents: 0 } },
      ]);
      expect(readFileSync(rounds, "utf8")).toBe("1\n2\n2\n");
      expect(isAlive()).toBe(false);
    },
  };
}

const suite = (inTeam: boolean) => () => {
  let base: Omit<StackOptions, "logger">;
  let socket: string;
  beforeAll(async () => {
    const dataDir = mkdtempSync(join(tmpdir(), "loopyard stack-"));
    const database = inTeam ? await createDatabase() : undefined;
    const team = database && { databaseUrl: database.url, redisUrl: REDIS_URL };
    base = { dataDir, team, env: {}, privateWorker: { concurrency: 2 } };
    socket = join(dataDir, "socket");
    return async () => {
      rmSync(dataDir, { recursive: true, force: true });
      if (!database) return;
      const [{ key }] = await sql(database.url, `SELECT key FROM "Installation"`);
      await emptyRedis({ installation: key });
      await database.drop();
    };
  });

  async function start(options: Partial<StackOptions> = {}) {
    const stack = await startStack({ ...base, logger: SILENT, ...options });
    onTestFinished(stack.close);
    const { token } = await stack.listenPrivate(socket);
    return { stack, token, client: clientOf("http://localhost", token, socket) };
  }

  it("scores agents that are posted over TCP, and refuses what belongs to the socket", async () => {
    const { stack, token } = await start(WORKER);
    const url = await stack.listen(LOOPBACK);
    const client = clientOf(url, stack.newAdminToken);
    const folder = await packFolder(scratch({ "run.sh": "echo one > one.txt; printf 'a\\0b'" }));
    const { upload } = await client.json("/agents", await buffer(folder));
    const ours = { kind: "command", upload, command: '"$LOOPYARD_AGENT_DIR/run.sh"' };
    const run = await client.submit([ours, { kind: "oracle" }, { kind: "nop" }]);
    expect(await stack.isBusy()).toBe(false);

    const exit = (await client.follow(run)).find((event) => event.type === "agent.exited");
    const log = await client.send(`/trials/${run.trials[0]?.id}/blobs/${exit?.log}`);
    expect(log.text).toContain("a\0b");
    expect((await client.ended(run)).trials).toMatchObject([
      { agent: "command", resolved: false, units: { one: "complete", two: "open" } },
      { agent: "oracle", resolved: true, marks: ["unisolated"] },
      { agent: "nop", resolved: false, units: { one: "open", two: "sealed" } },
    ]);
    expect(await client.submit([{ kind: "nop" }], CHOICE)).toMatchObject({ status: 403 });
    expect((await clientOf(url, token).send("/runs")).status).toBe(401);
  });

  it("cancels a private run, and goes on with another after an orderly stop", async () => {
    const first = await start();
    const [cancelled, kept] = [hangingAgent(), hangingAgent()];
    const [doomed, run] = await Promise.all([
      first.client.submit([cancelled.spec], CHOICE),
      first.client.submit([kept.spec], CHOICE),
    ]);
    await Promise.all([cancelled.untilHanging(), kept.untilHanging()]);
    await first.client.send(`/runs/${doomed.id}/cancel`, {});
    expect((await first.client.ended(doomed)).status).toBe("cancelled");
    expect([cancelled.isAlive(), kept.isAlive()]).toEqual([false, true]);
    expect(await first.stack.isBusy()).toBe(true);
    await first.stack.close();
    expect(kept.isAlive()).toBe(false);

    const { stack, client } = await start({ env: { LOOPYARD_ADMIN_TOKEN: "chosen" } });
    await kept.expectResumed(client, run);
    expect(await stack.isBusy()).toBe(false);
    expect((await clientOf(await stack.listen(LOOPBACK), "chosen").send("/runs")).status).toBe(200);
    expect(stack.newAdminToken).toBeUndefined();
  });

  // What a killed owner of the embedded database leaves is in owner.test.ts.
  if (!inTeam) return;

  const variables = (LOOPYARD_LEASE_SECONDS: string) => ({
    DATABASE_URL: base.team?.databaseUrl,
    REDIS_URL,
    LOOPYARD_DATA_DIR: base.dataDir,
    LOOPYARD_SANDBOX: "local",
    LOOPYARD_LEASE_SECONDS,
  });

  it("goes on with a killed owner's trial without waiting for its lease", async () => {
    const agent = hangingAgent();
    const flags = ["--agent-command", agent.spec.command, "--rounds", "2", "--detach", "--json"];
    const run = await loopyard(["run", wordsTask(), ...flags], { env: variables("3600") });
    await agent.untilHanging();
    for (const { pid } of ownersOf(base.dataDir)) process.kill(pid, "SIGKILL");
    await agent.expectResumed((await start()).client, run.json());
  });

  it("moves a frozen worker's trial to another, and ignores the first when it thaws", async () => {
    const frozen = startLoopyard(["worker"], { env: variables("2") });
    const agent = hangingAgent();
    const { client } = await start();
    const run = await client.submit([agent.spec]);
    await agent.untilHanging();
    frozen.child.kill("SIGSTOP");
    onTestFinished(() => void frozen.child.kill("SIGCONT"));
    const other = await startStack({
      ...base,
      ...WORKER,
      privateWorker: undefined,
      logger: SILENT,
    });
    onTestFinished(other.close);
    await client.ended(run);
    frozen.child.kill("SIGCONT");
    frozen.child.kill("SIGTERM");
    expect((await frozen.ended).status).toBe(0);
    await agent.expectResumed(client, run);
  });
};

describe("the embedded stack", suite(false));
describeWith(["postgres", "redis"], "a team's stack", suite(true));
