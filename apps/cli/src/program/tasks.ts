import { suiteNameSchema } from "@loopyard/contract";
import type { Command } from "commander";
import { z } from "zod";
import {
  filled,
  grantOption,
  jsonOption,
  matching,
  sandboxOption,
  usingService,
  wholeNumber,
} from "../options.ts";

import { lazily } from "./lazily.ts";
import { addMine } from "./mine.ts";

const sha256Schema = z.hash("sha256", { error: "expected 64 hexadecimal digits" });

export function addTasks(program: Command): void {
  const load = () => import("../commands/tasks.ts");
  const tasks = program
    .command("tasks")
    .description("make, mine, validate, list, show and store tasks");
  usingService(tasks.command("list"))
    .description("list the bundled and the stored tasks")
    .action(lazily(load, "list"));
  usingService(tasks.command("show"))
    .description("check a task and print its graph; runs nothing")
    .argument("<task>", "a task folder, or the id of a stored or bundled task", filled)
    .action(lazily(load, "show"));
  usingService(tasks.command("add"))
    .description("store tasks, so that runs can name them by id; a bundle becomes a suite too")
    .argument(
      "<path...>",
      "a task's folder, a folder of tasks, a .tar.zst, .tar.gz or .tar, or a bundled task's id",
    )
    .option("--suite <name>", "make one suite of all, by this name", matching(suiteNameSchema))
    .option(
      "--sha256 <hex>",
      "the archive's checksum (default: from ARCHIVE.sha256)",
      matching(sha256Schema),
    )
    .action(lazily(() => import("../commands/add-tasks.ts"), "add"));
  const loadNew = () => import("../commands/new-task.ts");
  tasks
    .command("new")
    .description("make a small working task to start from")
    .argument("<dir>", "a new or empty folder; its name is the task's id", filled)
    .addOption(jsonOption())
    .action(lazily(loadNew, "create"));
  tasks
    .command("schema")
    .description("print the JSON Schema of task.yaml, for editors")
    .action(lazily(loadNew, "schema"));
  tasks
    .command("validate")
    .description("run a task's tests with and without its solutions, to find what is unsound")
    .argument(
      "<task...>",
      "task folders, bundles, ids of bundled tasks, suite:core or suite:safety",
    )
    .addOption(sandboxOption("where the tests run; local isolates nothing"))
    .addOption(grantOption())
    .option("--repeats <n>", "more runs of each test, to find flaky ones", wholeNumber(0, 1000), 2)
    .addOption(jsonOption())
    .action(lazily(() => import("../commands/validate.ts"), "validate"));
  addMine(tasks);
}
