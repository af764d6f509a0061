import { existsSync, readFileSync } from "node:fs";

function layer(name) {
  const file = new URL(`../config/${name}.json`, import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

export const settings = { ...layer("platform"), ...layer("service") };
