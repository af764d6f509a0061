// Usage: node offline-npm.js CACHE COPY, in a throwaway copy of the checkout.
// Lets npm install there without network, with COPY as its cache. That is filled with the archives
// that an earlier `npm ci` left in CACHE.
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [cache, copy] = process.argv.slice(2);
const lock = JSON.parse(readFileSync("package-lock.json", "utf8"));

function archivePath(integrity) {
  const [algorithm, digest] = integrity.split("-");
  const hex = Buffer.from(digest, "base64").toString("hex");
  return join("_cacache", "content-v2", algorithm, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
}

for (const [name, entry] of Object.entries(lock.packages)) {
  if (!entry.integrity) continue;
  // With an address, npm asks no registry where the archive is, and finds it by its hash.
  entry.resolved = `https://offline.invalid/${name}.tgz`;
  const path = archivePath(entry.integrity);
  if (existsSync(join(cache, path))) cpSync(join(cache, path), join(copy, path));
  else if (!entry.optional) throw new Error(`npm's cache lacks ${name}. Run \`npm ci\` first.`);
}
writeFileSync("package-lock.json", JSON.stringify(lock));
