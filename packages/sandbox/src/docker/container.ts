import type { Socket } from "node:net";
import type Docker from "dockerode";
import pLimit from "p-limit";
import { frames, STDOUT } from "../frames.ts";
import { CONTAINER_LIMITS } from "../limits.ts";
import type { User } from "../tree/write.ts";
import { CUT_SHORT, deferred, within } from "../waiting.ts";
import { attach, type Engine, unlessStatus } from "./engine.ts";
import { KEEPER, NO_HOSTS } from "./scripts.ts";
import type { Wrapper } from "./wrapper.ts";

export const ENGINE_DEADLINE_MS = 60_000;
const DYING_MS = 5000;
/** What the init exits with when it cannot run the shell. */
const NO_SHELL = [1, 126, 127];

/** Whether anyone has had the engine signal the container since it started. */
export async function wasKilled({ api }: Engine, id: string, startedAt: string): Promise<boolean> {
  const seconds = (time: string) => Date.parse(time) / 1000;
  const { SystemTime } = await api.info();
  const events = await api.getEvents({
    since: seconds(startedAt),
    until: seconds(SystemTime),
    filters: { container: [id], event: ["kill"] },
  });
  for await (const chunk of events) if (chunk.toString().trim()) return true;
  return false;
}

/** One run of a container, from a start to the death of all its processes. */
export interface Life {
  socket: Socket;
  over: boolean;
  ended: Promise<void>;
  /** Set if /etc/hosts was empty and could not be written. */
  lacksHosts?: true;
  /** Whether any command has been started in it. */
  isUsed?: true;
  /** Wrappers that are waiting for another command. */
  idle: Set<Wrapper>;
  /** Once known: whether it ended as we asked or as its commands forced, or by some fault. */
  stopped?: "rightly" | "for a fault";
}

function hangUp({ socket, idle }: Life): void {
  socket.destroy();
  for (const wrapper of idle) wrapper.hangUp();
}

/**
 * A container that commands run in. Killing it is how its processes are confirmed dead, and a
 * command can kill it too. Its files outlast that, and it is started again when next needed.
 */
export class Container {
  readonly engine: Engine;
  readonly handle: Docker.Container;
  /** Who runs commands; the image's own user if unset. */
  readonly user: User | undefined;
  /** Starts, pauses and kills take turns: a paused container refuses the other two. */
  readonly inTurn = pLimit(1);
  /** Whether a command may go to the wrapper of an earlier one, which spares a call to the engine. */
  reusesWrappers = false;
  #life: Life | undefined;

  constructor(engine: Engine, id: string, user?: User) {
    this.engine = engine;
    this.user = user;
    this.handle = engine.api.getContainer(id);
  }

  get running(): boolean {
    return this.#life?.over === false;
  }

  /** Undefined if the container has no working shell. Call it in turn. */
  async boot(): Promise<Life | undefined> {
    if (this.running) return this.#life;
    await this.stop();
    const socket = await attach(this.engine, this.handle.id);
    const greeted = deferred<boolean>();
    const listen = async () => {
      for await (const { channel, content } of frames(socket)) {
        if (channel !== STDOUT) continue;
        if (content.includes(NO_HOSTS)) life.lacksHosts = true;
        greeted.resolve(true);
      }
    };
    const end = () => {
      life.over = true;
      greeted.resolve(false);
    };
    const life: Life = { socket, over: false, idle: new Set(), ended: listen().then(end, end) };
    this.#life = life;
    try {
      await this.handle.start();
      socket.write(KEEPER);
      if ((await within(greeted.promise, ENGINE_DEADLINE_MS)) === true) return life;
      if (life.over && NO_SHELL.includes((await this.#exit()) ?? 0)) return undefined;
      throw new Error("The container did not start");
    } catch (error) {
      life.over = true;
      socket.destroy();
      throw error;
    }
  }

  /** Call it in turn. */
  async stop(how: Life["stopped"] = "rightly"): Promise<void> {
    const life = this.#life;
    if (!life) return;
    // Settled now, since our own kill would hide what had happened before it.
    if (life.over && !life.stopped) {
      life.stopped = (await this.#wasHitFromOutside().catch(() => true))
        ? "for a fault"
        : "rightly";
    }
    life.stopped ??= how;
    // It refuses if the container is stopping by itself. The wait is what settles the matter.
    await this.handle.kill().catch(() => {});
    await this.#exit();
    await within(life.ended, DYING_MS);
    hangUp(life);
    this.#life = undefined;
  }

  /** Stops a container that cannot start a process. Call it in turn. */
  async clear(): Promise<void> {
    if (await this.isExhausted()) return this.stop();
    // A command may just have killed it, which is no fault.
    if (this.#life) await within(this.#life.ended, DYING_MS);
    await this.stop("for a fault");
  }

  /** Whether its commands have taken up its processes or its memory. */
  async isExhausted(): Promise<boolean> {
    if (!this.running) return false;
    const { pids_stats, memory_stats } = await this.handle.stats({
      stream: false,
      "one-shot": true,
    });
    const manyProcesses = (pids_stats?.current ?? 0) > CONTAINER_LIMITS.pids / 2;
    const cached =
      (memory_stats?.stats?.active_file ?? 0) + (memory_stats?.stats?.inactive_file ?? 0);
    return manyProcesses || memory_stats?.usage - cached > memory_stats?.limit * 0.9;
  }

  paused<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const life = this.#life;
      if (!life?.isUsed || life.over) return work();
      const unlessDying = async (error: unknown) => {
        if ((await within(life.ended, DYING_MS)) === CUT_SHORT) throw error;
      };
      await this.handle.pause().catch(unlessDying);
      try {
        return await work();
      } finally {
        if (!life.over) await this.handle.unpause().catch(unlessDying);
      }
    });
  }

  /** For a container that is about to be removed. */
  abandon(): void {
    if (!this.#life) return;
    this.#life.stopped ??= "rightly";
    hangUp(this.#life);
  }

  /** For a command that was killed. Throws if that came from outside, so it is never scored. */
  async checkOwnDoing(life: Life): Promise<void> {
    const isHit = !life.stopped && (await this.#wasHitFromOutside());
    if (life.stopped ? life.stopped === "for a fault" : isHit) {
      throw new Error("The container was stopped from outside, or stopped answering");
    }
  }

  async #wasHitFromOutside(): Promise<boolean> {
    const { State } = await this.handle.inspect();
    // The keeper exits with 0 only when its connection to us is cut.
    if (!State.Running && State.ExitCode === 0) return true;
    return wasKilled(this.engine, this.handle.id, State.StartedAt);
  }

  /** The exit status; undefined if the container has been removed. */
  async #exit(): Promise<number | undefined> {
    const waiting = this.handle.wait({ condition: "not-running" }).catch(unlessStatus(404));
    const exit = await within(waiting, ENGINE_DEADLINE_MS);
    if (exit === CUT_SHORT) throw new Error("The container's processes could not be killed");
    return exit?.StatusCode;
  }
}
