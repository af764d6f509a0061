import { durationMs, durationSchema, MAX_VOTE_CASES, parseInput } from "@loopyard/contract";
import { type Command, Option } from "commander";
import {
  filled,
  grantOption,
  reader,
  sandboxOption,
  usingService,
  wholeNumber,
} from "../options.ts";
import { lazily } from "./lazily.ts";

const ofTrials = (command: Command) =>
  usingService(command)
    .option("--run <run>", "this run's trials", filled)
    .option("--task <task>", "of this task, ID or ID@VERSION, if the run has several", filled)
    .addOption(
      new Option("--trials <id...>", "these trials, from any runs").conflicts(["run", "task"]),
    );

export function addEnsemble(program: Command): void {
  const ensemble = program
    .command("ensemble")
    .description("find out whether versions of a program fail alike, and what voting gains");
  ofTrials(ensemble.command("stats"))
    .description("coincident failures, correlation, clusters and majority-of-three")
    .argument("[file]", 'JSON: {"cases": N, "failures": {"VERSION": [case numbers]}}, or -', filled)
    .action(lazily(() => import("../commands/ensemble-stats.ts"), "stats"));
  ofTrials(ensemble.command("vote"))
    .description("run trials' final programs on inputs, and vote on their outputs")
    .requiredOption(
      "--command <cmd>",
      "runs in each workspace with a case on standard input, and prints the answer",
      filled,
    )
    .option("--driver-dir <dir>", "your own files for it, at $LOOPYARD_DRIVER_DIR", filled)
    .option("--setup <cmd>", "runs once in each workspace, in place of the task's setup")
    .option("--lines", "the command answers each line with one line, so one process takes many")
    .option("--inputs <file>", "one case on each line; - is standard input", filled)
    .addOption(
      new Option("--generate <cmd>", "run here; prints $LOOPYARD_COUNT cases from $LOOPYARD_SEED")
        .argParser(filled)
        .conflicts("inputs"),
    )
    .addOption(
      new Option("--seed <n>", "for --generate (default: 1)")
        .argParser(wholeNumber(0, 2 ** 31 - 1))
        .conflicts("inputs"),
    )
    .addOption(
      new Option("--count <n>", "for --generate (default: 1000)")
        .argParser(wholeNumber(1, MAX_VOTE_CASES))
        .conflicts("inputs"),
    )
    .addOption(
      new Option("--quoted", "each line is a JSON string, for cases of several lines").conflicts(
        "lines",
      ),
    )
    .addOption(
      new Option("--case-timeout <duration>", "for one program on one case")
        .argParser(reader((text) => durationMs(parseInput(durationSchema, text))))
        .default(10_000, "10s"),
    )
    .option("--output-limit <bytes>", "for the same", wholeNumber(1, 2 ** 26), 2 ** 20)
    .option(
      "--give-up-after <n>",
      "stop a program that answers none of its first cases; 0 for never",
      wholeNumber(0, MAX_VOTE_CASES),
      100,
    )
    .option("--no-reference", "do not have the task's reference judge the vote")
    .option("--save-failures <file>", "write the failure sets, for ensemble stats", filled)
    .option("--save-cases <file>", "write every case's vote, as lines of JSON", filled)
    .option("--publish", "have the service keep the result, and show it in the web app")
    .option("--concurrency <n>", "programs at once (default: one to a core)", wholeNumber(1, 200))
    .addOption(sandboxOption("where the programs run; local isolates nothing"))
    .addOption(grantOption())
    .action(lazily(() => import("../commands/ensemble-vote.ts"), "vote"));
  usingService(ensemble.command("unpublish"))
    .description("remove a published vote")
    .argument("<vote>", "its id", filled)
    .action(lazily(() => import("../commands/ensemble-unpublish.ts"), "unpublish"));
}
