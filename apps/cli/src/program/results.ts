import { REPORT_FORMATS } from "@loopyard/contract";
import { type Command, Option } from "commander";
import { filled, jsonOption, usingService, wholeNumber } from "../options.ts";

import { lazily } from "./lazily.ts";

export function addResults(program: Command): void {
  const trials = program.command("trials").description("look into one trial");
  usingService(trials.command("show"))
    .description("print a trial's score, its failing tests and the agent's log")
    .argument("<trial>", "its id", filled)
    .option("--full", "list every failing test, and the whole log of every round")
    .action(lazily(() => import("../commands/trials.ts"), "show"));
  usingService(trials.command("transcript"))
    .description("print what the agent said and did; with --json, as an ATIF trajectory")
    .argument("<trial>", "its id", filled)
    .action(lazily(() => import("../commands/transcript.ts"), "transcript"));
  usingService(trials.command("pipeline"))
    .description("print a trial's label moves, its controls and the gate's verdicts")
    .argument("<trial>", "its id", filled)
    .action(lazily(() => import("../commands/pipeline.ts"), "steps"));
  usingService(trials.command("pull-request"))
    .description("print the pull-request text that a pipeline ended with")
    .argument("<trial>", "its id", filled)
    .action(lazily(() => import("../commands/pipeline.ts"), "pullRequest"));
  usingService(trials.command("patch"))
    .description("print the patch that a pipeline ended with, for git apply")
    .argument("<trial>", "its id", filled)
    .action(lazily(() => import("../commands/pipeline.ts"), "patch"));

  program
    .command("reports")
    .description("read test reports")
    .command("read")
    .description("print the test results that the grader would see in a report")
    .argument("<file>", "the report, or - for standard input")
    .addOption(new Option("--format <format>").choices(REPORT_FORMATS).makeOptionMandatory())
    .option("--exit-code <n>", "the status of the command that wrote it", wholeNumber(0, 255))
    .addOption(jsonOption())
    .action(lazily(() => import("../commands/reports.ts"), "read"));
}
