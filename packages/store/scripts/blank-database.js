// Makes what every new data folder starts from, so that none pays for initdb or the migrations.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import { build } from "esbuild";
import { pack } from "tar-stream";

/** The store's own, so that the ledger is the one that it would write. Node 20 cannot import it. */
async function loadMigrate() {
  const entryPoints = [fileURLToPath(new URL("../src/database/migrate.ts", import.meta.url))];
  const options = { entryPoints, bundle: true, format: "esm", platform: "node", write: false };
  const [{ text }] = (await build(options)).outputFiles;
  return (await import(`data:text/javascript,${encodeURIComponent(text)}`)).migrate;
}

async function makeDatabase(folder) {
  const migrate = await loadMigrate();
  const database = await PGlite.create(folder);
  const query = async (sql, values) =>
    values ? database.query(sql, values) : (await database.exec(sql)).at(-1);
  await migrate({ connect: () => ({ query, release() {} }) });
  // A copy of an open database would have to recover as from a crash.
  await database.close();
}

function tarOf(folder) {
  const tar = pack();
  // Sorted, so that a folder comes before what it holds.
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    const path = join(folder, name);
    if (statSync(path).isDirectory()) tar.entry({ name, type: "directory" });
    else tar.entry({ name }, readFileSync(path));
  }
  tar.finalize();
  return buffer(tar);
}

/** A tar in Brotli, whose window is wide enough to see that the templates repeat each other. */
export async function packBlankDatabase() {
  const folder = mkdtempSync(join(tmpdir(), "loopyard-blank-"));
  try {
    await makeDatabase(folder);
    const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };
    return brotliCompressSync(await tarOf(folder), { params });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
