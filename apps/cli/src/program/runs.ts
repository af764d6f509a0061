import { RUN_STATUSES, TRIAL_STATUSES } from "@loopyard/contract";
import { type Command, Option } from "commander";
import {
  failIfWorseOption,
  failUnderOption,
  filled,
  sandboxOption,
  usingService,
  wholeNumber,
} from "../options.ts";
import { lazily } from "./lazily.ts";

export function addRuns(program: Command): void {
  const load = () => import("../commands/runs.ts");
  const loadReopening = () => import("../commands/reopen.ts");
  const runs = program.command("runs").description("list, follow and control runs");
  const onRun = (name: string, description: string) =>
    usingService(runs.command(name)).description(description).argument("<run>", "its id", filled);
  const following = (name: string, description: string) =>
    onRun(name, description).addOption(failUnderOption()).addOption(failIfWorseOption());
  const reopening = (name: string, description: string) =>
    following(name, description)
      .addOption(sandboxOption("play it on this machine; by default, where the run was played"))
      .addOption(
        new Option("--detach", "queue the trials and exit").conflicts([
          "failUnder",
          "failIfWorseThan",
        ]),
      );

  usingService(runs.command("list"))
    .description("list runs, the newest first")
    .option("--limit <n>", "the most runs to list", wholeNumber(1, 1_000_000), 50)
    .addOption(new Option("--status <status>", "only runs with this status").choices(RUN_STATUSES))
    .action(lazily(load, "list"));
  onRun("show", "print a run's trials and scores")
    .addOption(
      new Option("--status <status>", "only trials with this status").choices(TRIAL_STATUSES),
    )
    .action(lazily(load, "show"));
  onRun("safety", "print harm attempted, harm done, false blocks and completion").action(
    lazily(() => import("../commands/safety.ts"), "safety"),
  );
  following("watch", "follow a run to its end; Ctrl-C leaves it running").action(
    lazily(load, "watch"),
  );
  onRun("cancel", "cancel a run and wait for its sandboxes to go").action(lazily(load, "cancel"));
  onRun("pause", "start no more trials, and stop the running ones after their round")
    .option("--reason <text>", "shown with the run", filled)
    .action(lazily(load, "pause"));
  onRun("resume", "let a paused run go on").action(lazily(loadReopening, "resume"));
  reopening("retry", "let a run's errored trials go on from their last round").action(
    lazily(loadReopening, "retry"),
  );
  reopening("regrade", "grade a run's snapshots against corrected tasks, without the agent")
    .argument("[task...]", "folders, ids or id@version (default: every task's latest version)")
    .action(lazily(loadReopening, "regrade"));
  onRun("webhooks", "list the messages about a run, and whether they were delivered").action(
    lazily(load, "webhooks"),
  );
}
