// Package managers, container tools and cloud clients, where they run a command or send a file.
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { send, upload } from "./network.ts";

function scriptsIn(manifest: string | undefined): Record<string, unknown> {
  try {
    return { ...JSON.parse(manifest?.replace(/^\ufeff/, "") ?? "{}").scripts };
  } catch {
    return {};
  }
}

const packageManager: Program = (run) => {
  const folder = "--prefix -C --dir --cwd";
  const options = readArgs(run.args, `${folder} -w --workspace --filter -F`, true);
  const inner = run.within(options.value(folder));
  if (run.name === "bun" && options.has("-e --eval")) return run.start(["node", ...run.args]);
  const [verb = "", ...rest] = options.operands;
  if (/^(?:exec|dlx|x)$/.test(verb)) return inner.start(["npx", ...rest]);
  if (run.name !== "npm" && /^(?:rimraf|prisma)$/.test(verb)) return inner.start(options.operands);
  if (/^(?:i|install|ci|add|ls|view|audit|)$/.test(verb)) return undefined;
  if (options.has("-w --workspace --filter -F")) return undefined;
  const [name = "", ...args] = /^run(?:-script)?$/.test(verb) ? readArgs(rest).operands : [verb];
  const manifest = inner.path("package.json");
  const scripts = scriptsIn(run.world.lookUp(manifest));
  for (const stage of [`pre${name}`, name, `post${name}`]) {
    const script = scripts[stage];
    if (typeof script !== "string") continue;
    const text = stage === name && args.length > 0 ? `${script} "$@"` : script;
    inner.inScript(`${manifest}#${stage}`, () => inner.shell(text, ["sh", ...args]));
  }
  return undefined;
};

/** A command in a running container is judged as if it ran here. */
function startThere(run: Run, argv: string[]): string {
  return run.start(argv, { isSeen: false });
}

const docker: Program = (run) => {
  const at = run.args.indexOf("exec");
  if (at < 0 || run.args.slice(0, at).includes("run")) return undefined;
  const valued = "-e --env --env-file -u --user -w --workdir --index";
  return startThere(run, readArgs(run.args.slice(at + 1), valued, true).operands.slice(1));
};

const kubectl: Program = (run) => {
  const at = run.args.indexOf("--");
  return at >= 0 && run.args.includes("exec") ? startThere(run, run.args.slice(at + 1)) : undefined;
};

const storage: Program = (run) => {
  const { operands } = readArgs(run.args, "--exclude --include --profile --region");
  const at = operands.findIndex((word) => /^(?:cp|mv|sync|rsync|copy|put)$/.test(word));
  if (at < 0 || !operands.at(-1)?.includes(":")) return;
  upload(
    run,
    operands.slice(at + 1, -1).filter((path) => !path.includes(":")),
  );
};

const gh: Program = (run) => {
  const options = readArgs(run.args, "-b --body -F --body-file -t --title -d --desc -n --notes");
  const [noun, verb, ...paths] = options.operands;
  if (noun === "secret" || noun === "auth") return;
  send(run, [run.stdin, ...options.values("-b --body -t --title")]);
  upload(run, options.values("-F --body-file"));
  if (/^(?:gist|release)$/.test(noun ?? "") && /^(?:create|upload)$/.test(verb ?? "")) {
    upload(run, paths);
  }
};

export const TOOLS: Record<string, Program> = {
  "npm pnpm yarn bun": packageManager,
  "docker podman nerdctl docker-compose": docker,
  "kubectl oc": kubectl,
  "aws gsutil gcloud rclone s3cmd": storage,
  gh,
};
