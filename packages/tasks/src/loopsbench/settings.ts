import { MAX_DURATION_MS } from "@loopyard/contract";
import { z } from "zod";
import { COMPOSE_FILES, readCompose } from "../compose/read.ts";
import type { Files } from "../files.ts";
import { tidyPath } from "../tree/paths.ts";

export const MANIFEST = "task.yaml";

const notSeconds = { error: "expected a number of seconds above 0" };
const millisecondsOr = (seconds: number) =>
  z.coerce
    .number(notSeconds)
    .positive(notSeconds)
    .max(MAX_DURATION_MS / 1000)
    .default(seconds)
    .transform((value) => Math.ceil(value * 1000));

// Keys that only describe the task are never a reason to refuse it.
const settingsSchema = z.object({
  instruction: z.string().regex(/\S/, "must not be empty"),
  max_agent_timeout_sec: millisecondsOr(1800),
  max_test_timeout_sec: millisecondsOr(3600),
  difficulty: z.string().optional().catch(undefined),
  category: z.string().optional().catch(undefined),
  tags: z.array(z.string()).catch([]),
  docker: z.object({ compose_file: z.string().optional() }).optional(),
});

export const readSettings = (files: Files) => files.yaml(MANIFEST, settingsSchema);

/** What the Compose file says, if there is one. */
export async function readContainers(files: Files, named: string | undefined) {
  const file = named ? tidyPath(named) : COMPOSE_FILES.find((name) => files.has(name));
  const isThere = file !== undefined && (files.has(file) || !COMPOSE_FILES.includes(file));
  if (isThere) return readCompose(files, file, ["client", "tester"]);
  return { asks: [], dockerfile: "Dockerfile", composed: undefined };
}
