import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { loopyard, tinyTask, withoutDocker } from "./support.ts";

const HEAVY =
  /node_modules\/(pg|@prisma|@electric-sql|ioredis|bullmq|dockerode|fastify)\/|packages\/(store|sandbox)\/|apps\/(api|worker)\//;

/** The source files in all that a command loads. The bundler names each in a comment. */
async function sourcesOf(args) {
  const log = join(scratch(), "loaded");
  const hook = `import { appendFileSync } from "node:fs";
    export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + "\\n"), next(url, context));`;
  const dir = scratch({ "hook.mjs": hook });
  const register = `require("node:module").register(${JSON.stringify(pathToFileURL(join(dir, "hook.mjs")))});`;
  writeFileSync(join(dir, "register.cjs"), register);
  const env = { NODE_OPTIONS: `--require "${join(dir, "register.cjs")}"`, ...withoutDocker() };
  await loopyard(args, { env });
  const files = readFileSync(log, "utf8")
    .match(/^file:.*/gm)
    .map((url) => fileURLToPath(url));
  return files.flatMap((file) => [
    file,
    ...(readFileSync(file, "utf8").match(/^\/\/ \S+$/gm) ?? []),
  ]);
}

it.each(["--help", "--version", "run --help"])(
  "loads no database or Docker code for %s",
  async (words) => {
    const sources = await sourcesOf(words.split(" "));
    expect(sources.join()).toContain("commander");
    expect(sources.filter((source) => HEAVY.test(source))).toEqual([]);
  },
);

it("loads no HTTP library, AWS code or Zod translation for a run", async () => {
  const sources = await sourcesOf(["run", tinyTask(), "--agent", "nop", "--dry-run"]);
  expect(sources.join()).toContain("packages/gateway");
  expect(sources.filter((source) => /undici|@smithy|locales\/fr/.test(source))).toEqual([]);
});

it("loads both for a worker", async () => {
  expect((await sourcesOf(["worker"])).join()).toMatch(HEAVY);
});
