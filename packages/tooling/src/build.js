// Installs what is missing, then builds. It must run on a fresh clone, so it uses only Node.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const stamp = join(root, "node_modules", ".loopyard-lockfile");
const lockfile = createHash("sha256")
  .update(readFileSync(join(root, "package-lock.json")))
  .digest("hex");

function run(command, args) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" };
  // Standard output is left to the command that follows the build, which may be printing JSON.
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: ["ignore", 2, 2] });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const justInstalled = process.env.npm_lifecycle_event === "prepare";
if (!justInstalled && (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lockfile)) {
  // Under `npm run --silent`, npm itself says nothing meanwhile.
  console.error("Installing dependencies…");
  run("npm", ["install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
writeFileSync(stamp, lockfile);
run(join(root, "node_modules", ".bin", "turbo"), ["run", "build", "--output-logs=errors-only"]);
