import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { readRequest } from "../src/run/request.ts";

const FILES = {
  "rules/strict.md": "Be strict.\n",
  "rules/ours.yaml": "kind: command\ncommand: run\ncontext: { files: [strict.md] }\n",
};

function read(lines, flags = {}) {
  const dir = scratch({ ...FILES, "run.yaml": ["tasks: [t]", ...lines].join("\n") });
  writeFileSync(join(dir, "AGENTS.md"), Buffer.from("\ufeffTest é\r\nfirst.\r\n", "utf16le"));
  return readRequest([], { file: join(dir, "run.yaml"), ...flags });
}

it("reads instruction files from beside the file that names them, however they were saved", async () => {
  const { spec } = await read([
    "agents: [{ kind: nop }]",
    "matrix:",
    "  context:",
    "  - none",
    "  - AGENTS.md",
    "  - Be brief.",
    "  - files: { CLAUDE.md: { from: rules/strict.md } }",
  ]);
  expect(spec.agents.map(({ name, context }) => [name, context])).toEqual([
    ["nop context=none", undefined],
    ["nop context=AGENTS.md", { files: { "AGENTS.md": "Test é\nfirst.\n" } }],
    ["nop context=prompt", { prompt: "Be brief." }],
    ["nop context=rules/strict.md", { files: { "CLAUDE.md": "Be strict.\n" } }],
  ]);
  const levels = "[rules/ours.yaml, { kind: nop, context: rules/strict.md }]";
  const filed = await read([`matrix: { agent: ${levels} }`], { model: "a/b" });
  const context = { files: { "strict.md": "Be strict.\n" } };
  expect(filed.spec.agents).toMatchObject([
    { name: "ours", model: "a/b", context },
    { name: "nop", context },
  ]);
});

it.each([
  [["matrix:", "  agent: [nop]", "  round: [1]"], {}, /run.yaml:4: matrix: unknown factor "round"/],
  [["matrix:", "  agent:", "  - nop", "  - nop"], {}, /run.yaml:5: matrix.agent\[1]: is the same/],
  [
    ["agents: [{ kind: nop, context: no.md }]"],
    {},
    /:2: agents\[0].context: .*no.md: no such file/,
  ],
  [["agents: [{ kind: nop, context: { files: { A: b.md } } }]"], {}, /write A: { from: b.md }/],
  [["agents: [{ kind: nop, context: { files: [AGENTS.md, x/AGENTS.md] } }]"], {}, /both be AGENTS/],
  [["matrix: { agent: [nop], rounds: [1, 2] }"], { rounds: 2 }, /--rounds cannot be given/],
  [["matrix: { agent: [nop], loop: [{ stop: claimed }] }"], { stop: "resolved" }, /--stop cannot/],
])("refuses %j", async (lines, flags, message) => {
  await expect(read(lines, flags)).rejects.toThrow(message);
});
