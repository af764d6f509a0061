import { Fault, type FileChange } from "@loopyard/contract";
import { quote, type Sandbox } from "@loopyard/sandbox";

const MAX_FILE_MIB = 256;
const TIMEOUT_MS = 10 * 60_000;

/** Prints a letter for the path's type, then a link's target or a file's mode, then a NUL. */
const DESCRIBE = `describe() {
  if [ -L "$1" ]; then printf l; readlink "$1"
  elif [ -d "$1" ]; then printf d
  elif [ -f "$1" ]; then printf f; stat -c %a "$1" 2>/dev/null || stat -f %Lp "$1"
  fi
  printf '\\000'
}`;

/** For each path, the change that makes it what it is in `pristine`, a sandbox that nothing has run in. */
export async function* originalsOf(
  pristine: Sandbox,
  paths: string[],
  signal: AbortSignal,
): AsyncGenerator<FileChange> {
  const script = [DESCRIBE, ...paths.map((path) => `describe ${quote(`./${path}`)}`)].join("\n");
  const { stdout } = await pristine.exec({
    script,
    timeoutMs: TIMEOUT_MS,
    keepBytes: 2 ** 26,
    signal,
  });
  const records = Buffer.from(stdout).toString().split("\0").slice(0, -1);
  if (records.length !== paths.length) {
    throw new Fault(
      "infrastructure",
      "The guard could not read the locked files of the task's image",
    );
  }
  for (const [at, path] of paths.entries()) {
    const record = records[at] ?? "";
    const [type, detail] = [record[0], record.slice(1, -1)];
    const content =
      type === "f" ? await pristine.get("workspace", path, MAX_FILE_MIB * 2 ** 20) : undefined;
    if (content === "too-large") {
      throw new Fault(
        "task",
        `The locked file ${path} is over ${MAX_FILE_MIB} MiB, and cannot be put back`,
      );
    }
    if (content) yield { type: "file", path, mode: Number.parseInt(detail, 8) & 0o777, content };
    else if (type === "l") yield { type: "link", path, target: detail };
    else yield { type: type === "d" ? "dir" : "delete", path };
  }
}
