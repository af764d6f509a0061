import { closedObject, type Dialect, Fault, type FileChange } from "@loopyard/contract";
import { quote } from "@loopyard/sandbox";
import { z } from "zod";
import { type AgentKind, defineAgent, type ModelAccess, type Turn } from "../agent.ts";
import { envSchema, text } from "../command.ts";
import type { Hooks } from "../hooks/hooks.ts";
import { hookCommand } from "../hooks/script.ts";
import { HookSession } from "../hooks/session.ts";
import { LAUNCHER, type Tool, toolbox } from "../toolbox/toolbox.ts";
import { converse, type Start } from "./converse.ts";
import type { Reader } from "./events.ts";

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** Settings to write into the home folder, which is stored: they must not hold the token. */
  home?: Record<string, string>;
}

export interface Setting extends Start {
  model: ModelAccess;
  dialect: Dialect;
  /** The guard's arguments, then the spec's own `args`. */
  extra: string[];
}

/** All that is particular to one maker's command line program. */
export interface Adapter extends Tool {
  kind: string;
  /** The version that is run unless the spec names another. */
  version: string;
  dialects: readonly Dialect[];
  launch(setting: Setting): Launch;
  reader(memory: unknown): Reader;
  /** Set for a program that can be guarded. */
  hooks?: Hooks;
}

/** The gateway may hold a call for long while it waits out a provider's trouble. */
export const PATIENCE_MS = 3_600_000;

const EXACT_VERSION = /^\d{1,9}\.\d{1,9}\.\d{1,9}(-[0-9A-Za-z][0-9A-Za-z.-]{0,60})?$/;

/** The provider's best dialect among those that the program speaks. */
export function sharedDialect(title: string, spoken: readonly Dialect[], model: ModelAccess) {
  const dialect = model.dialects.find((one) => spoken.includes(one));
  if (dialect) return dialect;
  throw new Fault("task", `${title} speaks ${spoken.join(" or ")}, and ${model.provider} does not`);
}

/** The guard's end of the program's hook, and the arguments that lead the program to it. */
function hookedUp({ title, hooks }: Adapter, { guard }: Turn, model: ModelAccess) {
  if (!guard || !hooks) return { args: [] };
  const session = new HookSession(title, hooks, guard);
  const command = hookCommand(model.origin, session.path);
  const timeout = PATIENCE_MS / 1000;
  return {
    session,
    args: hooks.args({ type: "command", command, timeout, onFailure: "block" }, guard),
  };
}

function clashOf({ title, hooks }: Adapter, args: string[]): string | undefined {
  const clash = args.find((arg) => hooks?.clashes.test(arg))?.replace(/=.*/s, "");
  return clash && `the guard gives ${title} its own ${clash}, so args must not`;
}

export function cliAgent(adapter: Adapter): AgentKind {
  const { kind, title, dialects } = adapter;
  const exact = `expected an exact version, such as ${adapter.version}`;
  const options = closedObject({
    version: z
      .string(exact)
      .regex(EXACT_VERSION, exact)
      .refine((value) => !/\.(tgz|tar|tar\.gz)$/i.test(value), exact)
      .default(adapter.version),
    args: z.array(text(100_000)).max(1000).default([]),
    env: envSchema,
  });
  // The hook is a Bash script.
  const guarded = { ...adapter, title: `${title} under the guard`, needsBash: true };
  return defineAgent({
    kind,
    options,
    dialects,
    guardable: adapter.hooks !== undefined,
    create: ({ version, args: ownArgs, env: own }) => ({
      asset: (site) => toolbox(site.isGuarded ? guarded : adapter, version, site),
      clashWithGuard: clashOf(adapter, ownArgs),
      async play(turn) {
        const { model, sandbox } = turn;
        if (!model) throw new Fault("task", `${title} needs a model`);
        const dialect = sharedDialect(title, dialects, model);
        const hook = hookedUp(adapter, turn, model);
        const extra = [...hook.args, ...ownArgs];
        async function command(start: Start, model: ModelAccess) {
          const { args, env, home = {} } = adapter.launch({ ...start, model, dialect, extra });
          await sandbox.put("home", Object.entries(home).map(settingsFile));
          const script = ["exec", LAUNCHER, ...args.map(quote)].join(" ");
          return { script, env: { ...model.variables, ...env, ...own } };
        }
        const { reader } = adapter;
        return converse(
          { title, reader, hook: hook.session, command: (start) => command(start, model) },
          turn,
        );
      },
    }),
  });
}

function settingsFile([path, content]: [string, string]): FileChange {
  return { type: "file", path, mode: 0o644, content: Buffer.from(content) };
}
