import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { InputError } from "@loopyard/contract";

export const DEFAULT_PORT = 7878;
export const DEFAULT_CONCURRENCY = 4;

export interface Team {
  databaseUrl: string;
  redisUrl: string;
}

/** Where the stack keeps its state. */
export interface Home {
  dataDir: string;
  team?: Team;
}

function defaultDataDir(): string {
  const { XDG_DATA_HOME: xdg } = process.env;
  if (xdg && isAbsolute(xdg)) return join(xdg, "loopyard");
  const share = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  return join(homedir(), share, "loopyard");
}

function teamFromEnvironment(): Team | undefined {
  const { DATABASE_URL: databaseUrl, REDIS_URL: redisUrl } = process.env;
  if (!databaseUrl && !redisUrl) return undefined;
  if (!databaseUrl || !redisUrl) {
    const [set, unset] = redisUrl ? ["REDIS_URL", "DATABASE_URL"] : ["DATABASE_URL", "REDIS_URL"];
    throw new InputError(
      `${set} is set but ${unset} is not. Set both to use PostgreSQL and Redis, ` +
        `or unset ${set} to use the embedded database.`,
    );
  }
  // Neither value is shown, since it may hold a password.
  if (!/^postgres(ql)?:\/\//.test(databaseUrl)) {
    throw new InputError("DATABASE_URL must start with postgres:// or postgresql://");
  }
  if (!/^rediss?:\/\//.test(redisUrl)) {
    throw new InputError("REDIS_URL must start with redis:// or rediss://");
  }
  return { databaseUrl, redisUrl };
}

export function homeOf(dataDir: string | undefined): Home {
  return { dataDir: resolve(dataDir ?? defaultDataDir()), team: teamFromEnvironment() };
}
