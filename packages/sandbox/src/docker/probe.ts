import { posix } from "node:path";
import { Fault, messageOf } from "@loopyard/contract";
import { quote } from "../shell.ts";
import { isWithin } from "../tree/names.ts";
import type { Container } from "./container.ts";
import { chore } from "./exec.ts";
import { type Layout, OWN_FOLDER } from "./layout.ts";
import { printScript, SHELL } from "./scripts.ts";

const DEFAULT_WORKSPACE = "/workspace";

/** Starts a container for the first time, when a missing shell or user is the image's fault. */
export async function firstBoot(container: Container): Promise<void> {
  const life = await container
    .inTurn(() => container.boot())
    .catch((cause) => {
      if (!/unable to find (user|group)/i.test(messageOf(cause))) throw cause;
      throw new Fault("task", `The image's user does not exist: ${messageOf(cause)}`, { cause });
    });
  if (!life) throw new Fault("task", `The image has no ${SHELL} that runs on this machine`);
  // Tests that call a server by that name would fail, and count against the agent.
  if (life.lacksHosts) throw new Error("Could not name localhost in the container's /etc/hosts");
}

const tidy = (path: string) => posix.resolve("/", path);

/** Finds out, in a container of a task's own image, who runs commands there and where. */
export async function probe(
  container: Container,
  image: string,
  workdir?: string,
): Promise<Layout> {
  const { Config } = await container.engine.api.getImage(image).inspect();
  const declared = posix.resolve("/", Config?.WorkingDir ?? "", workdir ?? "");
  const wanted = declared === "/" ? DEFAULT_WORKSPACE : declared;
  const script = `${printScript("/proc/self/status")}
printf 'Workspace:%s\\n' "$(cd ${quote(wanted)} && pwd -P)"
printf 'Home:%s\\n' "$(cd "\${HOME:-/}" && [ -w . ] && pwd -P)"`;
  const { stdout, stderr } = await chore(container, script);
  const field = (name: string) => new RegExp(`^${name}:(.*)$`, "m").exec(stdout)?.[1]?.trim();
  const numbers = (name: string) => field(name)?.match(/\d+/g)?.map(Number) ?? [];
  const [[uid], [gid]] = [numbers("Uid"), numbers("Gid")];
  if (uid === undefined || gid === undefined)
    throw new Error(`Could not read the image's user: ${stderr}`);

  const workspace = field("Workspace") || wanted;
  const volumes = Object.keys(Config?.Volumes ?? {}).map(tidy);
  // A commit leaves out whatever is in a volume.
  const clash = volumes.find((at) => isWithin(at, workspace) || isWithin(workspace, at));
  if (clash) {
    throw new Fault("task", `The image's VOLUME ${clash} overlaps its working folder ${workspace}`);
  }
  // The user's own home holds the image's toolchains and caches, so it is kept if it can be.
  const own = field("Home") || "/";
  const isUsable = own !== "/" && ![workspace, ...volumes].some((at) => isWithin(at, own));
  return {
    paths: {
      workspace,
      home: isUsable ? own : `${OWN_FOLDER}/home`,
      scratch: `${OWN_FOLDER}/scratch`,
    },
    user: { uid, gid, groups: numbers("Groups") },
    assets: {},
  };
}
