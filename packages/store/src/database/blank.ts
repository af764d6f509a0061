import { mkdirSync, writeFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { extract } from "tar-stream";

/** Unpacks the embedded database that the build made, which has the schema and no data. */
export async function writeBlankDatabase(folder: string): Promise<void> {
  // A folder that was left half made could never be opened.
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  const { BLANK_DATABASE } = await import("../../generated/blank-database.ts");
  const packed = Buffer.from(BLANK_DATABASE, "base64");
  const tar = extract();
  tar.end(brotliDecompressSync(packed, { chunkSize: 64 << 20 }));
  mkdirSync(draft, { recursive: true });
  // Synchronous, since a thousand small files cost more by way of the thread pool.
  for await (const member of tar) {
    const path = join(draft, member.header.name);
    const chunks: Uint8Array[] = [];
    for await (const chunk of member as AsyncIterable<Uint8Array>) chunks.push(chunk);
    if (member.header.type === "directory") mkdirSync(path);
    else writeFileSync(path, Buffer.concat(chunks));
  }
  await rename(draft, folder);
}
