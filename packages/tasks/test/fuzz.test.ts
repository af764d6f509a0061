import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { InputError } from "@loopyard/contract";
import { ACCIDENT, damage, fuzz } from "@loopyard/tooling/fuzzing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { solutionSteps, taskView, unpackTask } from "../src/index.ts";
import { readTaskTree } from "../src/read.ts";
import { change, loopsbenchTask } from "./loopsbench-sample.ts";
import { tarOf, unitFiles, yamlOf } from "./sample.ts";

const compose = (main) => `services:
  ${main}:
    build: { context: . }
    environment: ["DB=db:5432", "KEY=\${KEY:-none}"]
    depends_on: { db: { condition: service_healthy } }
  db:
    image: postgres:16
    command: sh -c 'echo "$$HOME"'
    cap_add: [NET_RAW]
    healthcheck: { test: [CMD, "true"], interval: 1s, retries: 3 }
    networks: { back: { aliases: [database] } }
`;

/** Each format's files, and those among them that are parsed. */
const TASKS = {
  native: {
    parsed: /yaml|patch/,
    "task.yaml": yamlOf(
      `  - id: lexer
  - id: parser
    needs: [lexer]
    test: { timeout: 2m, only: [adds], inputs: ["src/**"] }
    retires: { lexer: [a colon] }
`,
      'environment: { image: "node:22", cpus: 2, memory: 2g }\nprotect: [a.json]\nignore: [dist/**]\n',
    ),
    ...unitFiles("lexer", "parser"),
    "base/a": "1\n",
    "units/lexer/solution.patch": `diff --git a/a b/a\n${change("a", "1", "2")}`,
    "units/parser/solution.patch": "diff --git a/a b/b\nrename from a\nrename to b\n",
  },
  LoopsBench: {
    parsed: /\.(yaml|json|diff|sh)$|Dockerfile/,
    ...loopsbenchTask({ "docker-compose.yaml": compose("client") }),
  },
  Harbor: {
    parsed: /toml|yaml|ocker/,
    "task.toml": `version = "1.0"
[metadata]
category = "logs"
tags = ["text"]
[verifier]
timeout_sec = 90.5
env = { KEY = "\${KEY}" }
[environment]
cpus = 1
memory = "2G"
allow_internet = false
[[steps]]
name = "one"
`,
    "steps/one/instruction.md": "Sort the logs.\n",
    "steps/one/solution/solve.sh": "sort logs\n",
    "environment/Dockerfile": "FROM busybox:stable\nWORKDIR /app\n",
    "environment/.dockerignore": "**/*.log\n!data/[a-c]?\n",
    "environment/docker-compose.yaml": compose("main"),
    "tests/test.sh": "#!/bin/sh\necho 1 > /logs/verifier/reward.txt\n",
  },
};

async function readsOrRefuses(reading) {
  try {
    await reading;
  } catch (error) {
    if (!(error instanceof InputError) && error.owner !== "task") throw error;
    expect(error.message).not.toMatch(ACCIDENT);
    expect(error.message.length / (error.mistakes?.length || 1)).toBeLessThan(10_000);
  }
}

async function read(files) {
  const entries = Object.entries(files).map(([path, content]) => {
    return { type: "file", path, mode: 0o644, content: Buffer.from(content) };
  });
  const task = await readTaskTree("task", entries);
  const units = task.units
    .filter(({ solution }) => solution?.type !== "script")
    .map(({ id }) => id);
  // A LoopsBench task's starting files are its image's.
  const readStarting = async (path) => files[`base/${path}`] && Buffer.from(files[`base/${path}`]);
  await solutionSteps(task, units, { readStarting });
  return taskView(task);
}

it.each(Object.keys(TASKS))("reads a damaged %s task, or says what is wrong", async (format) => {
  const { parsed, ...files } = TASKS[format];
  expect((await read(files)).unitCount).toBeGreaterThan(0);
  const path = fc.constantFrom(...Object.keys(files).filter((path) => parsed.test(path)));
  await fuzz(100, [path, damage], (path, damaged) =>
    readsOrRefuses(read({ ...files, [path]: damaged(files[path]) })),
  );
});

it("unpacks a damaged archive, or says what is wrong", async () => {
  const { parsed: _, ...files } = TASKS.native;
  const long = { name: `task/base/${"long/".repeat(30)}é`, type: "symlink", linkname: "a" };
  const members = Object.entries(files).map(([path, body]) => ({ name: `task/${path}`, body }));
  const tar = await tarOf([...members, long].map((member) => ({ ...member, mtime: new Date(0) })));
  const unpack = async (archive) => (await unpackTask(Readable.from([archive]))).dispose();
  await unpack(gzipSync(tar));
  await fuzz(50, [damage, fc.boolean()], (damaged, isInside) =>
    readsOrRefuses(unpack(isInside ? gzipSync(damaged(tar)) : damaged(gzipSync(tar)))),
  );
});
