import { durationSchema, suiteNameSchema } from "@loopyard/contract";
import * as stamina from "@loopyard/stamina/settings";
import { type Command, Option } from "commander";
import {
  amount,
  filled,
  jsonOption,
  matching,
  reader,
  usingService,
  wholeNumber,
} from "../options.ts";
import { lazily } from "./lazily.ts";

const imageName = reader((text) => {
  if (/^\w[\w./:@-]*$/.test(text)) return text;
  throw new Error("expected an image's name, such as python:3.11-slim");
});

function withScenarioOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--preset <name>", "the size: full has 100 turns, and short 10")
        .choices(Object.keys(stamina.PRESETS))
        .default("full"),
    )
    .option("--turns <n>", "the turns after the first build", wholeNumber(1, stamina.MAX_TURNS))
    .option(
      "--changes-per-turn <n>",
      "the changes that each turn asks for",
      wholeNumber(1, stamina.MAX_CHANGES_PER_TURN),
      stamina.DEFAULT_CHANGES_PER_TURN,
    )
    .option(
      "--image <name>",
      "the image that the agent works in (default: node:22-slim)",
      imageName,
    )
    .addOption(
      new Option("--dockerfile <file>", "builds that image instead")
        .argParser(filled)
        .conflicts("image"),
    )
    .option("--model <name>", "a model, as provider/name, that chooses the changes", filled)
    .option("--budget <usd>", "for all of that model's calls", amount("positive"))
    .option("--language <name>", "the language that the agent is told to use", filled)
    .option(
      "--start-timeout <duration>",
      "how long the server has to start listening",
      matching(durationSchema),
      stamina.DEFAULT_START_TIMEOUT,
    );
}

export function addStamina(program: Command): void {
  const load = () => import("../commands/stamina.ts");
  const seed = wholeNumber(0, stamina.MAX_SEED);
  const command = program
    .command("stamina")
    .description("make tasks that measure how many change requests an agent survives");
  withScenarioOptions(
    command
      .command("generate")
      .description("write one scenario as a task folder")
      .requiredOption("--out <dir>", "a new or empty folder; its name is the task's id", filled)
      .option("--seed <n>", "the same seed gives the same task", seed, 1)
      .option(
        "--replay <file>",
        "take the first changes from a changes.jsonl of that seed",
        filled,
      ),
  )
    .addOption(jsonOption())
    .action(lazily(load, "generate"));
  usingService(
    withScenarioOptions(
      command
        .command("suite")
        .description("make scenarios and store them as a suite: 20, or 5 with --preset short")
        .option(
          "--name <name>",
          "the suite's name (default: stamina, or stamina-short)",
          matching(suiteNameSchema),
        )
        .option("--scenarios <n>", "how many to make", wholeNumber(1, stamina.MAX_SCENARIOS))
        .option("--seed <n>", "the first scenario's seed; the others count on from it", seed, 1)
        .option("--out <dir>", "also keep the task folders, in this new or empty folder", filled),
    ),
  ).action(lazily(load, "suite"));
}
