// The real npm, against a registry of one package on loopback.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { scratch } from "@loopyard/tooling/testing";
import { pack } from "tar-stream";
import { expect, it, onTestFinished, vi } from "vitest";
import { packageFiles } from "../src/toolbox/cache.ts";

const ID = { name: "tool", version: "1.0.0" };
/** npm hangs on a wrong hash if the whole archive comes in one piece. */
const BULK = randomBytes(3_000_000);

function archiveOf(program) {
  const tar = pack();
  const mtime = new Date(0);
  tar.entry({ name: "package/package.json", mtime }, JSON.stringify(ID));
  tar.entry({ name: "package/run", mode: 0o755, mtime }, program);
  tar.entry({ name: "package/bulk", mtime }, BULK);
  tar.finalize();
  return buffer(tar).then(gzipSync);
}

async function fetched({ headers = {}, served = "genuine" }) {
  const hash = createHash("sha512").update(await archiveOf("genuine"));
  const integrity = `sha512-${hash.digest("base64")}`;
  const archive = await archiveOf(served);
  const server = createServer((request, response) => {
    if (request.url.endsWith(".tgz")) return response.writeHead(200, headers).end(archive);
    const dist = { integrity, tarball: `http://${request.headers.host}/tool-1.0.0.tgz` };
    const versions = { [ID.version]: { ...ID, dist } };
    response.writeHead(200, { "content-encoding": "gzip" });
    response.end(gzipSync(JSON.stringify({ name: ID.name, versions })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  vi.stubEnv("npm_config_registry", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("npm_config_noproxy", "127.0.0.1");
  onTestFinished(() => vi.unstubAllEnvs());
  return packageFiles("tool@1.0.0", scratch(), new AbortController().signal);
}

it("fetches from a registry that forbids npm to keep the archive", async () => {
  const [, program] = await fetched({ headers: { "cache-control": "no-store" } });
  expect(program).toMatchObject({ path: "run", mode: 0o755 });
  expect(readFileSync(program.content.file, "utf8")).toBe("genuine");
});

it("refuses an archive that has not the registry's hash", async () => {
  await expect(fetched({ served: "altered" })).rejects.toMatchObject({
    owner: "infrastructure",
    message: expect.stringMatching(/integrity checksum failed/),
  });
});
