// Writes generated/: the Prisma client and, as modules that a bundle can hold, the migrations and
// a blank embedded database.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { packBlankDatabase } from "./blank-database.js";

const prisma = fileURLToPath(new URL("../../../prisma", import.meta.url));
const cli = createRequire(import.meta.url).resolve("prisma/build/index.js");

execFileSync(process.execPath, [cli, "generate", "--schema", prisma], {
  stdio: "inherit",
  env: {
    ...process.env,
    // `generate` never runs the schema engine, but downloads it unless it is given some file.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: "1",
  },
});

const migrations = readdirSync(join(prisma, "migrations"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name)
  .sort()
  .map((name) => ({
    name,
    sql: readFileSync(join(prisma, "migrations", name, "migration.sql"), "utf8"),
  }));
writeFileSync(
  new URL("../generated/migrations.ts", import.meta.url),
  `export const MIGRATIONS = ${JSON.stringify(migrations, null, 2)};\n`,
);

const archive = await packBlankDatabase();
writeFileSync(
  new URL("../generated/blank-database.ts", import.meta.url),
  `export const BLANK_DATABASE: string = "${archive.toString("base64")}";\n`,
);
