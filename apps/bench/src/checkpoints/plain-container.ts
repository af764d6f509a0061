import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { type connectDocker, quote } from "@loopyard/sandbox";

export type Docker = Awaited<ReturnType<typeof connectDocker>>["api"];

export const WORKSPACE = "/workspace";
/** As many tests as Loopyard runs at once for a task that names no `cpus`. */
const AT_ONCE = 2;

/** A container with nothing of Loopyard about it. */
export class PlainContainer {
  readonly handle: ReturnType<Docker["getContainer"]>;

  private constructor(handle: PlainContainer["handle"]) {
    this.handle = handle;
  }

  static async start(docker: Docker, image: string): Promise<PlainContainer> {
    const handle = await docker.createContainer({
      Image: image,
      Entrypoint: ["sleep", "infinity"],
      Cmd: [],
      HostConfig: { NetworkMode: "none", Init: true, NanoCpus: AT_ONCE * 1e9 },
    });
    await handle.start();
    return new PlainContainer(handle);
  }

  /** Gives all that the script prints. Throws if it fails. */
  async sh(script: string): Promise<string> {
    const exec = await this.handle.exec({
      Cmd: ["sh", "-ec", script],
      WorkingDir: WORKSPACE,
      AttachStdout: true,
      AttachStderr: true,
    });
    const [stream, printed] = [await exec.start({}), new PassThrough()];
    this.handle.modem.demuxStream(stream, printed, printed);
    stream.on("end", () => printed.end());
    const output = await text(printed);
    const { ExitCode } = await exec.inspect();
    if (ExitCode) throw new Error(`${script.slice(0, 200)} exited with ${ExitCode}: ${output}`);
    return output;
  }

  /** Runs the commands bare, timed inside the container, so that no call to Docker counts. */
  async test(commands: readonly string[]): Promise<{ ms: number; passed: boolean[] }> {
    if (commands.length === 0) return { ms: 0, passed: [] };
    const scripts = commands.map((command, n) => quote(`${command} >/dev/null 2>&1 && echo ${n}`));
    const output = await this.sh(`date +%s%N
      printf '%s\\0' ${scripts.join(" ")} | xargs -0 -n 1 -P ${AT_ONCE} sh -c || :
      date +%s%N`);
    const [began, ...numbers] = output.trim().split("\n").map(BigInt);
    const ms = Number((numbers.pop() ?? 0n) - (began ?? 0n)) / 1e6;
    const passing = new Set(numbers.map(Number));
    return { ms, passed: commands.map((_, n) => passing.has(n)) };
  }

  async remove(): Promise<void> {
    await this.handle.remove({ force: true });
  }
}
