import {
  CHECKPOINT_MODES,
  DISCLOSURES,
  durationSchema,
  FEEDBACK_LEVELS,
  GATES,
  GUARD_MODES,
  MAX_PRIORITY,
  MAX_ROUNDS,
  MAX_TRIALS_PER_RUN,
  PROTOCOL_NAMES,
  STOP_RULES,
  webhookUrlSchema,
} from "@loopyard/contract";
import { type Command, Option } from "commander";
import {
  amount,
  concurrencyOption,
  failIfWorseOption,
  failUnderOption,
  filled,
  grantOption,
  matching,
  sandboxOption,
  setting,
  usingService,
  wholeNumber,
} from "../options.ts";
import { DEFAULT_CONCURRENCY } from "../settings.ts";

import { lazily } from "./lazily.ts";

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("run agents on tasks, and print their scores")
    .argument("[task...]", "task folders, ids of stored or bundled tasks, globs, or suite:NAME")
    .option("-f, --file <spec>", "a run spec in YAML; flags win over it", filled)
    .option(
      "--agent <kind>",
      "claude-code, codex, gemini-cli, qwen-code, opencode, copilot-cli, builtin, command, oracle, simulated, nop, or an agent's YAML file; repeatable",
      (kind, earlier: string[] = []) => [...earlier, filled(kind)],
    )
    .option("--agent-command <command>", "what the command agent runs, with sh -c", filled)
    .option("--agent-dir <dir>", "its own files, read-only at $LOOPYARD_AGENT_DIR", filled)
    .option("--model <model>", "the agents' model, as provider/name", filled);
  const settings = [
    setting("--protocol <name>", "play by another benchmark's loop, plan and claim files").choices(
      PROTOCOL_NAMES,
    ),
    setting(
      "--loop <policy>",
      "continuation (default), single, ralph, goal, fanout, pipeline, or a module's path",
    ).argParser(filled),
    setting("--rounds <n>", "the most rounds (default: 3)").argParser(wholeNumber(1, MAX_ROUNDS)),
    setting("--stop <rule>", "what ends a trial early").choices(STOP_RULES),
    setting("--feedback <level>", "what the agent hears of its tests").choices(FEEDBACK_LEVELS),
    setting("--disclosure <mode>", "when requirements are shown").choices(DISCLOSURES),
    setting("--guard <mode>", "whether the agent's commands are checked").choices(GUARD_MODES),
    setting("--guard-model <model>", "a model that gives the guard a second opinion").argParser(
      filled,
    ),
    setting("--gate <kind>", "what a round must keep working, or be rolled back").choices(GATES),
    setting("--checkpoint <mode>", "when the workspace is graded").choices(CHECKPOINT_MODES),
    setting("--attempts <n>", "trials for each task and agent").argParser(
      wholeNumber(1, MAX_TRIALS_PER_RUN),
    ),
    setting("--time-limit <duration>", "for each trial, such as 90s or 2h").argParser(
      matching(durationSchema),
    ),
    setting("--token-limit <n>", "model tokens of all classes, for each trial").argParser(
      wholeNumber(1, Number.MAX_SAFE_INTEGER),
    ),
    setting("--cost-limit <usd>", "for each trial").argParser(amount("positive")),
    setting("--budget <usd>", "for the whole run").argParser(amount("positive")),
    new Option("--web-tools", "let the provider search and fetch the web for the agents"),
    new Option("--allow-host <host>", "a further host that agents may reach; repeatable").argParser(
      (host, earlier: string[] = []) => [...earlier, filled(host)],
    ),
    concurrencyOption(`trials at once (default: ${DEFAULT_CONCURRENCY})`),
    setting("--priority <n>", "higher goes first (default: 0); above 0 takes an admin").argParser(
      wholeNumber(-MAX_PRIORITY, MAX_PRIORITY),
    ),
    new Option("--webhook <url>", "where to post when the run ends or pauses").argParser(
      matching(webhookUrlSchema),
    ),
    sandboxOption("docker by default; local has no isolation"),
    grantOption(),
    new Option("--detach", "start the run, print its id and exit").conflicts([
      "failUnder",
      "failIfWorseThan",
    ]),
    new Option("--dry-run", "check the input, count the trials and give the greatest cost"),
    failUnderOption(),
    failIfWorseOption(),
  ];
  for (const option of settings) command.addOption(option);
  usingService(command).action(lazily(() => import("../commands/run.ts"), "run"));

  usingService(program.command("demo"))
    .description("run the bundled task with three scripted agents")
    .addOption(sandboxOption("local by default"))
    .action(lazily(() => import("../commands/demo.ts"), "demo"));
}
