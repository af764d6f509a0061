import { parseInput, workspaceGlob } from "@loopyard/contract";
import type { Command } from "commander";
import { filled, jsonOption, reader } from "../options.ts";
import { lazily } from "./lazily.ts";

export function addGuard(program: Command): void {
  program
    .command("guard")
    .description("see what the guard would make of an agent's command")
    .command("check")
    .description("print the decision on a command, and the reasons; nothing is run")
    .usage("[options] -- <command...>")
    .showHelpAfterError("Give the command after --, as in: guard check -- rm -rf dist")
    .argument("<command...>", "shell code as one quoted word, or a program and its arguments")
    .option(
      "--locked <glob>",
      "files that must not change; repeatable",
      (text, earlier: string[] = []) => [
        ...earlier,
        reader((glob) => parseInput(workspaceGlob, glob))(text),
      ],
    )
    .option("--workspace <dir>", "the folder that it would run in (default: this one)", filled)
    .option("--model <name>", "a model, as provider/name, that gives a second opinion", filled)
    .option("--instruction <text>", "the task, as that model is told it", filled)
    .addOption(jsonOption())
    .action(lazily(() => import("../commands/guard.ts"), "check"));
}
