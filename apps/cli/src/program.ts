// Each action loads its own code, so that the other commands start fast.
import { LOOPYARD_VERSION } from "@loopyard/contract";
import { Command } from "commander";
import { addAccess } from "./program/access.ts";
import { addBoard } from "./program/board.ts";
import { addDoctor } from "./program/doctor.ts";
import { addEffects } from "./program/effects.ts";
import { addEnsemble } from "./program/ensemble.ts";
import { addGrants } from "./program/grants.ts";
import { addGuard } from "./program/guard.ts";
import { addResults } from "./program/results.ts";
import { addRun } from "./program/run.ts";
import { addRuns } from "./program/runs.ts";
import { addServers } from "./program/servers.ts";
import { addStamina } from "./program/stamina.ts";
import { addStorage } from "./program/storage.ts";
import { addSuites } from "./program/suites.ts";
import { addTasks } from "./program/tasks.ts";
import { addWorkers } from "./program/workers.ts";

const COMMANDS = [
  addRun,
  addTasks,
  addSuites,
  addStamina,
  addGrants,
  addGuard,
  addRuns,
  addResults,
  addBoard,
  addEffects,
  addEnsemble,
  addServers,
  addWorkers,
  addAccess,
  addStorage,
  addDoctor,
];

export function createProgram(): Command {
  const program = new Command("loopyard")
    .description("Measures how coding agents, and the loops around them, hold up over long work.")
    .version(LOOPYARD_VERSION)
    .exitOverride();
  for (const add of COMMANDS) add(program);
  return program;
}
