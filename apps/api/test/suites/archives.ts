import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { gunzipSync, gzipSync } from "node:zlib";
import { type Backend, tinyTask } from "@loopyard/store/testing";
import { scratch } from "@loopyard/tooling/testing";
import { pack } from "tar-stream";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { archiveOf, holdings, membersOf, serve, TOKEN } from "../support.ts";

const good = membersOf(tinyTask("hostile"));
const withMember = (member: Parameters<typeof archiveOf>[0][0]) => archiveOf([...good, member]);
const link = (type: "symlink" | "link", linkname: string) =>
  withMember({ name: "hostile/base/way-out", type, linkname });

/** A file of zeros, as many gzip members as it has mebibytes. */
async function zeros(mebibytes: number, sent = mebibytes) {
  const tar = pack();
  tar.entry({ name: "hostile/base/zeros", size: mebibytes * 2 ** 20 });
  const [header] = await once(tar as never, "data");
  const one = gzipSync(Buffer.alloc(2 ** 20));
  return Buffer.concat([gzipSync(header), ...Array(sent).fill(one), gzipSync(Buffer.alloc(1024))]);
}

const CASES: [string, () => Promise<Buffer>, RegExp][] = [
  ["a cut gzip", async () => (await archiveOf(good)).subarray(0, 200), /cut short/],
  [
    "a cut tar",
    async () => gzipSync(gunzipSync(await archiveOf(good)).subarray(0, -1024)),
    /cut short/,
  ],
  ["no gzip", async () => gunzipSync(await archiveOf(good)), /not gzipped/],
  ["..", () => withMember({ name: "hostile/../../out" }), /hostile\/\.\.\/\.\.\/out: .*\.\./],
  ["an absolute path", () => withMember({ name: "/example/out" }), /\/example\/out: .*absolute/],
  ["a link that climbs out", () => link("symlink", "../../../out"), /way-out.*(leaves|outside)/],
  ["an absolute link", () => link("symlink", "/example"), /way-out.*(absolute|leaves|outside)/],
  ["a hard link to outside", () => link("link", "/example"), /\/example: .*absolute/],
  ["a pipe", () => withMember({ name: "hostile/base/pipe", type: "fifo" }), /device or pipe/],
  ["a file that claims 2 GiB", () => zeros(2048, 1), /1,024 MiB/],
];

export function archiveSuite(backend: Backend) {
  let spools: string;
  beforeEach(() => {
    spools = scratch();
    vi.stubEnv("TMPDIR", spools);
  });
  afterEach(() => vi.unstubAllEnvs());

  async function expectRefused(paths: string[], archive: Buffer, cause: RegExp) {
    const { post } = await serve(backend);
    const before = await holdings(backend);
    for (const path of paths) {
      const { body } = await post(path, archive);
      expect(body, path).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
    }
    expect(await holdings(backend)).toEqual(before);
    expect(readdirSync(spools)).toEqual([]);
  }

  it.each(CASES)("names %s as the cause, and keeps nothing", async (_name, make, cause) => {
    await expectRefused(["/v1/tasks", "/v1/agents"], await make(), cause);
  });

  it("stops unpacking an archive that inflates hugely", async () => {
    await expectRefused(["/v1/tasks"], await zeros(1000), /unpacks to over 200 times/);
  });

  it("keeps nothing of an upload whose sender goes away", async () => {
    const { url } = await serve(backend);
    const before = await holdings(backend);
    const archive = await archiveOf(good);
    const headers = {
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/gzip",
      "content-length": archive.length + 1,
    };
    const upload = request(`${url}/v1/tasks`, { method: "POST", headers }).on("error", () => {});
    upload.write(archive);
    await expect.poll(() => readdirSync(spools), { timeout: 30_000 }).toHaveLength(1);
    upload.destroy();
    await expect.poll(() => readdirSync(spools), { timeout: 30_000 }).toEqual([]);
    expect(await holdings(backend)).toEqual(before);
  });
}
