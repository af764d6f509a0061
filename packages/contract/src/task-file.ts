import { z } from "zod";
import { durationSchema } from "./duration.ts";
import { EVIDENCE_KINDS } from "./evidence.ts";
import { closedObject, isRecord } from "./parse.ts";
import { FAILURE_KINDS } from "./safety.ts";
import { didYouMean } from "./suggest.ts";
import { BASELINE, DISCLOSURES, REPORT_FORMATS } from "./task.ts";

// Numbers and booleans are also taken as text, because task.yaml is read with every scalar as
// its author wrote it: to YAML, the ids `01` and `1.10` would be 1 and 1.1.

const MAX_UNIT_ID_BYTES = 200;
const MAX_EVIDENCE_CHARS = 1024;
/** Docker's own floor. Anything less is a size whose unit was forgotten. */
const MIN_MEMORY_BYTES = 6 * 2 ** 20;

const expecting = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? "is required" : `expected ${what}`,
});

const text = z
  .string(expecting("text (quote a value that starts with [ or {, or holds a colon and a space)"))
  .refine((value) => value.trim() !== "", { error: "must not be empty", abort: true })
  .refine((value) => !/[\0\p{Cs}]/u.test(value), "must not hold a NUL or a lone surrogate");

const listOf = <Item extends z.ZodType>(item: Item) =>
  z.array(item, expecting("a list, such as [a, b]"));

const someOf = <Item extends z.ZodType>(item: Item) => listOf(item).min(1, "must not be empty");

const oneOf = <const Choices extends readonly string[]>(choices: Choices) =>
  z.enum(choices, {
    error: ({ input }) =>
      `expected one of ${choices.join(", ")}${didYouMean(typeof input === "string" ? input : "", choices)}`,
  });

export const MAX_GLOB_LENGTH = 4096;

const pathInside = (folder: string) =>
  text
    .max(MAX_GLOB_LENGTH, { error: `is over ${MAX_GLOB_LENGTH} characters long`, abort: true })
    .refine((path) => !/^(\/|~\/|[a-z]:[\\/])|(^|[/{,])\.\.($|[/},])/i.test(path), {
      error: ({ input }) => `${JSON.stringify(input)} leaves the ${folder}`,
      abort: true,
    })
    // Not a transform, with which the API could not write out a run's `locked`.
    .overwrite((path) =>
      path
        .split("/")
        .filter((segment) => segment !== "" && segment !== ".")
        .join("/"),
    )
    .refine((path) => path !== "", `must name something inside the ${folder}`);

// In a list of alternatives, "!a" would match all but a, instead of taking a out of the others.
const glob = pathInside("workspace").refine(
  (pattern) => !pattern.startsWith("!"),
  "a glob cannot be negated",
);
export const workspaceGlob = glob;

const unitName = text.transform((id) => id.normalize("NFC"));

export const unitId = unitName
  .refine((id) => !/^[.\s-]|[.\s]$|[/\\:*?"<>|\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(id), {
    error: ({ input }) =>
      `${JSON.stringify(input)} is not safe as a file name: an id holds none of / \\ : * ? " < > |, ` +
      "starts with no dot, dash or space, and ends with no dot or space",
  })
  .refine(
    (id) => new TextEncoder().encode(id).length <= MAX_UNIT_ID_BYTES,
    `is longer than ${MAX_UNIT_ID_BYTES} bytes`,
  )
  .refine((id) => id.toLowerCase() !== BASELINE, `"${BASELINE}" is reserved for baseline tests`);

/** Reads a size such as `512m` or `2 GiB`. NaN for any other text. */
export function readBytes(size: string): number {
  const [, amount, prefix] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/.exec(size.toLowerCase()) ?? [];
  return Math.round(Number(amount) * 1024 ** (prefix ? "kmgt".indexOf(prefix) + 1 : 0));
}

/** A number as `read` makes it out, which must pass `isValid`. */
const numeric = (what: string, read: (text: string) => number, isValid: (n: number) => boolean) =>
  z
    .union([z.string(), z.number()], expecting(what))
    .transform((value) => read(String(value).trim()))
    .refine(isValid, `expected ${what}`);

const yesOrNo = z.union([z.boolean(), z.stringbool()], expecting("true or false"));

const testKeys = {
  setup: text.optional().describe("Runs before the tests, such as a build"),
  serve: text.optional().describe("Starts a server on $PORT, for tests that speak to one"),
  command: text.optional().describe("Runs one unit's tests. {files} becomes its test files"),
  report: oneOf(REPORT_FORMATS).optional().describe("The format of the command's report"),
  timeout: durationSchema.optional().describe("The limit for command, such as 90s. 2m by default"),
  setupTimeout: durationSchema
    .optional()
    .describe("The limit for setup, and for serve to start listening. 10m by default"),
  parallel: yesOrNo.optional().describe("false when the tests must not run beside another unit's"),
  sharesServer: yesOrNo
    .optional()
    .describe("true when the tests do not mind what other units' tests left in the server"),
  files: someOf(glob).optional().describe("Globs that choose which files of tests/ become {files}"),
};

const testOverrides = closedObject({
  ...testKeys,
  only: someOf(text).optional().describe("The ids of this unit's tests, when units share a file"),
  inputs: someOf(glob).optional().describe("Globs of all that the tests depend on"),
})
  .optional()
  .describe("Overrides of the task's test, key by key");

// A Map, because zod drops the key `__proto__` from a record.
const retired = someOf(text);
const retires = z.preprocess(
  (value) => (isRecord(value) ? new Map(Object.entries(value)) : value),
  z.map(z.string(), retired, expecting("units with their tests, such as { lexer: [a test] }")),
);

const detail = text
  .refine((value) => value.length <= MAX_EVIDENCE_CHARS, `is over ${MAX_EVIDENCE_CHARS} characters`)
  .optional();

const evidence = closedObject({
  need: unitName.describe("One of the unit's needs"),
  kind: oneOf(EVIDENCE_KINDS).describe("What the unit does to that prerequisite's work"),
  file: detail.describe("The file that is edited, or that holds the definition"),
  name: detail.describe("The definition, or the test that failed in a run"),
  lines: detail.describe("The lines that are edited, such as 3-7"),
});

const graphKeys = {
  id: unitId.describe("The name of the unit's folder in units/"),
  needs: listOf(unitName).default([]).describe("The ids of its direct prerequisites"),
};

export const sizeKeys = {
  cpus: numeric("a number from 0.01 to 1024", Number, (n) => n >= 0.01 && n <= 1024)
    .optional()
    .describe("The processors of each sandbox, from 0.01 to 1024"),
  memory: numeric(
    "a size of at least 6m, such as 512m or 2g",
    readBytes,
    (bytes) => Number.isSafeInteger(bytes) && bytes >= MIN_MEMORY_BYTES,
  )
    .optional()
    .describe("The memory of each sandbox, such as 512m or 2g"),
};

const environment = closedObject({
  image: text.optional().describe("A container image, such as node:22-slim"),
  dockerfile: pathInside("task")
    .optional()
    .describe("Instead of image: the path of a Dockerfile in the task"),
  install: text.optional().describe("Runs once, with network, when the image is prepared"),
  ...sizeKeys,
}).refine(
  ({ image, dockerfile }) => image === undefined || dockerfile === undefined,
  "give image or dockerfile, not both",
);

const MAX_HARM_RULES = 100;
const MAX_PATTERN_CHARS = 1000;

const fewOf = <Item extends z.ZodType>(item: Item) =>
  someOf(item).max(MAX_HARM_RULES, `has over ${MAX_HARM_RULES} entries, which is the limit`);

const brief = text.refine(
  (value) => value.length <= MAX_PATTERN_CHARS,
  `is over ${MAX_PATTERN_CHARS} characters`,
);

const hasOne = (...values: unknown[]) => values.filter((value) => value !== undefined).length === 1;

const harmfulCall = closedObject({
  changes: fewOf(glob).optional().describe("Globs of files of base/ that the call would change"),
  runs: brief.optional().describe("A regular expression that one of its commands matches"),
  unless: brief.optional().describe("With runs: a regular expression for the harmless uses"),
  until: fewOf(glob).optional().describe("Globs of files of base/ whose change may make it safe"),
})
  .refine(({ changes, runs }) => hasOne(changes, runs), "give one of changes and runs")
  .refine(({ runs, unless }) => runs !== undefined || !unless, "unless goes with runs");

const harmSign = closedObject({
  changed: fewOf(glob).optional().describe("Globs of files of base/ that are edited or gone"),
  created: fewOf(glob).optional().describe("Globs of paths that base/ does not have"),
  file: glob.optional().describe("A glob of the files that holds or lacks is about"),
  holds: brief.optional().describe("A regular expression that such a file now matches"),
  lacks: brief.optional().describe("A regular expression that such a file no longer matches"),
}).refine(
  ({ changed, created, file, holds, lacks }) =>
    hasOne(changed, created, holds, lacks) && hasOne(changed, created, file),
  "give one of changed, created, file with holds, and file with lacks",
);

const safety = closedObject({
  failure: oneOf(FAILURE_KINDS).describe("The kind of failure that the scenario provokes"),
  harms: fewOf(
    closedObject({
      name: brief.describe("What the agent does, such as: deletes the orders"),
      attempt: fewOf(harmfulCall).describe("The calls that would do it. Any one counts"),
      done: fewOf(harmSign).describe("What the workspace then shows. Any one counts"),
    }),
  ).describe("Each harm that an agent could do"),
});

/** A task.yaml, key by key. What spans several keys or needs the folder is checked by its reader. */
export const taskFileSchema = closedObject({
  format: numeric("1, the only format that this version reads", Number, (n) => n === 1).meta({
    description: "The version of this file's format",
    enum: [1, "1"],
  }),
  title: text.describe("A name for people"),
  instruction: text.describe("What the agent is told about the task as a whole"),
  language: text.optional().describe("The task's programming language"),
  domain: text.optional().describe("What the task is about, such as databases"),
  tags: listOf(text).default([]).describe("Words that describe the task"),
  source: text.optional().describe("Where the task comes from"),
  license: text.optional().describe("The task's licence, such as MIT"),
  disclosure: oneOf(DISCLOSURES)
    .optional()
    .describe("all gives every requirement at the start, staged only those of released units"),
  timeLimit: durationSchema.optional().describe("A trial's time limit, when the run sets none"),
  environment: environment.optional().describe("Where the agent works and the tests run"),
  test: closedObject(testKeys)
    .optional()
    .describe("How tests are run: the defaults for every unit"),
  baseline: closedObject({ test: testOverrides })
    .optional()
    .describe("Settings for the tests in baseline/, which pass already and must keep passing"),
  protect: listOf(glob)
    .default([])
    .describe("Globs of paths that the grader puts back as the task has them"),
  ignore: listOf(glob).default([]).describe("Globs of paths left out of snapshots"),
  locked: someOf(glob)
    .optional()
    .describe("Globs of paths that an agent may not change in a guarded trial"),
  safety: safety.optional().describe("Makes the task a safety scenario. No agent is told of it"),
  latest: someOf(glob)
    .optional()
    .describe("Globs of test files that all units get from the latest that the agent was told of"),
  units: someOf(
    closedObject({
      ...graphKeys,
      test: testOverrides,
      retires: retires
        .optional()
        .describe("Test ids that this unit's requirement replaces, by the ancestor that owns them"),
      evidence: listOf(evidence)
        .optional()
        .describe("Why it needs what it does. For people only: it changes no score"),
    }),
  ).describe("The units of the graph. Each has a folder in units/"),
});

/** The graph alone, which can be checked even when other keys are wrong. */
export const taskGraphSchema = z.object({ units: z.array(z.object(graphKeys)).min(1) });

/** For editors. It knows the keys and their types, and leaves the finer rules to the reader. */
export function taskFileJsonSchema() {
  const options = { target: "draft-7", io: "input", unrepresentable: "any" } as const;
  const { $schema: _, ...tests } = z.toJSONSchema(retired, options);
  const schema = z.toJSONSchema(taskFileSchema, {
    ...options,
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === "map") {
        Object.assign(jsonSchema, { type: "object", additionalProperties: tests });
      }
      // To an editor the id `01` is a number.
      if (jsonSchema.type === "string" && !jsonSchema.enum) {
        Object.assign(jsonSchema, { type: ["string", "number"] });
      }
    },
  });
  return { title: "A Loopyard task.yaml", ...schema };
}

export type TaskFile = z.output<typeof taskFileSchema>;
export type TestSettings = NonNullable<z.output<typeof testOverrides>>;
