import type { Command } from "commander";
import { usingService } from "../options.ts";
import { lazily } from "./lazily.ts";

export function addEffects(program: Command): void {
  usingService(program.command("effects"))
    .description("say which component moved the score, by how much and at what cost")
    .argument("<run...>", "a run, with a matrix or without; or several, to be read as one")
    .action(lazily(() => import("../commands/effects.ts"), "effects"));
}
