import { didYouMean, type Environment, type TaskFile } from "@loopyard/contract";
import { ignoredBy } from "../dockerignore.ts";
import { Files } from "../files.ts";
import type { Mistakes } from "../mistakes.ts";
import { followLink } from "../tree/links.ts";
import { isWithin } from "../tree/paths.ts";
import { isHidden, type Layout } from "./layout.ts";
import type { Complain } from "./manifest.ts";

async function readBuild(
  dockerfile: string,
  layout: Layout,
  mistakes: Mistakes,
  complain: Complain,
) {
  const shown = [...layout.entries.values()].filter(({ path }) => !isHidden(path));
  const isIgnored = await mistakes.attempt(() => ignoredBy(new Files(shown)));
  const context = shown.filter(({ path }) => path === dockerfile || !isIgnored?.(path));
  const files = shown.filter(({ type }) => type === "file").map(({ path }) => path);
  if (!files.includes(dockerfile)) {
    const problem = isHidden(dockerfile)
      ? "is in a hidden part of the task, which a build cannot see"
      : `is not a file of the task${didYouMean(dockerfile, files)}`;
    complain(["environment", "dockerfile"], `${JSON.stringify(dockerfile)} ${problem}`);
  }
  for (const link of context) {
    // The links of base/ are held to a stricter rule already.
    if (link.type !== "link" || isWithin(link.path, "base")) continue;
    const followed = followLink(link, (path) => layout.entries.get(path));
    if ("trail" in followed && followed.trail.some(isHidden)) {
      const target = JSON.stringify(link.target);
      mistakes.add(link.path, `is a link to ${target}, which is hidden from the Dockerfile`);
    }
  }
  return { dockerfile, context };
}

export async function readEnvironment(
  settings: TaskFile["environment"],
  layout: Layout,
  mistakes: Mistakes,
  complain: Complain,
): Promise<Environment> {
  const { image, dockerfile, install, cpus, memory } = settings ?? {};
  const environment: Environment = { install, cpus, memoryBytes: memory };
  if (image) environment.image = { name: image.trim() };
  if (dockerfile) environment.image = await readBuild(dockerfile, layout, mistakes, complain);
  return environment;
}
