import { messageOf } from "@loopyard/contract";
import { refuseNewer } from "../data-folder.ts";
import { type Home, homeOf, type Team } from "../settings.ts";
import { checkBlobs } from "./blobs.ts";
import { broken, type Finding, skipped } from "./finding.ts";
import { checkDataFolder } from "./folders.ts";
import { checkOwner } from "./owner.ts";
import { checkPostgres } from "./postgres.ts";
import { checkTeamsWorkers } from "./workers.ts";

async function checkTeam({ dataDir }: Home, team: Team): Promise<Finding[]> {
  const { checkRedis } = await import("./redis.ts");
  const [{ finding: postgres, facts }, redis] = await Promise.all([
    checkPostgres(team.databaseUrl),
    checkRedis(team.redisUrl),
  ]);
  const [blobs, workers] = await Promise.all([
    checkBlobs(dataDir, facts?.newestBundle),
    facts?.migrations.pending === 0
      ? checkTeamsWorkers(team.databaseUrl)
      : { name: "workers", ...skipped("needs PostgreSQL with this version's schema") },
  ]);
  return [postgres, redis, blobs, workers];
}

/** All that holds state for a command that names no server. */
export async function checkHome(dataDir: string | undefined): Promise<Finding[]> {
  let home: Home;
  try {
    home = homeOf(dataDir);
  } catch (error) {
    const remedy = "Set both DATABASE_URL and REDIS_URL, each to a URL, or neither.";
    return [{ name: "settings", ...broken(messageOf(error), remedy) }];
  }
  try {
    refuseNewer(home);
  } catch (error) {
    return [{ name: "data-folder", ...broken(messageOf(error), "Install the newer version.") }];
  }
  const parts = await Promise.all([
    checkDataFolder(home.dataDir),
    checkOwner(home),
    home.team ? checkTeam(home, home.team) : checkBlobs(home.dataDir),
  ]);
  return parts.flat();
}
