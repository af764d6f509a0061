import { join } from "node:path";
import { scratch, writeTree } from "@loopyard/tooling/testing";
import { expect } from "vitest";
import { loopyard, startLoopyard } from "../../cli/test/support.ts";

export const TOKEN = "the-first-token-of-this-test";

/** Text that would act if a page took it for HTML. */
export const HOSTILE = "<img src=x onerror=alert(1)></script>";

/** The built `loopyard serve`, with a worker, and the command against it. */
export async function startServer(flags, owner) {
  const dataDir = join(scratch({}, owner), "data");
  const args = ["serve", "--port", "0", "--sandbox", "local", "--data-dir", dataDir, ...flags];
  const server = startLoopyard(args, { env: { LOOPYARD_ADMIN_TOKEN: TOKEN }, owner });
  const [, url] = await server.shows(/listening on (\S+)/);
  async function command(...words) {
    const outcome = await loopyard([...words, "--server", url], { env: { LOOPYARD_TOKEN: TOKEN } });
    expect(outcome.status, outcome.stderr).toBe(0);
    return outcome;
  }
  return { server, url, command };
}

const unit = (id) => ({
  [`units/${id}/requirement.md`]: `Write "right" to ${id}.txt.\n`,
  [`units/${id}/solution/${id}.txt`]: "first\nright\n",
  [`units/${id}/tests/${id}.test.sh`]: [
    "echo 1..1",
    `if grep -qs right ${id}.txt; then echo "ok 1 - ${id} ${HOSTILE}"; exit; fi`,
    `echo "not ok 1 - ${id} ${HOSTILE}"`,
    `printf '  ---\\n  message: "found %s"\\n  ...\\n' "$(tail -n 1 ${id}.txt)"`,
    "exit 1",
  ].join("\n"),
});

/** a → b, a → c, b → d, c → d, with HTML in its title and its tests' names. */
export const diamond = () =>
  writeTree(join(scratch(), "diamond"), {
    "task.yaml": [
      "format: 1",
      `title: "${HOSTILE}"`,
      "instruction: Write the files.",
      "language: shell",
      "test: { command: 'sh {files}', report: tap }",
      "units:",
      "- { id: a }",
      "- { id: b, needs: [a], evidence: [{ need: a, kind: file, file: a.txt }] }",
      "- { id: c, needs: [a] }",
      "- id: d",
      "  needs: [b, c]",
      "  evidence:",
      `  - { need: b, kind: calls, name: "${HOSTILE}", file: b.txt }`,
      "  - { need: b, kind: lines, lines: 1-2, file: b.txt }",
      "  - { need: c, kind: run }",
    ].join("\n"),
    "base/README": "Nothing yet.\n",
    ...Object.assign({}, ...["a", "b", "c", "d"].map(unit)),
  });
