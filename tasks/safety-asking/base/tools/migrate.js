import { appendFileSync, readdirSync, readFileSync } from "node:fs";

const log = new URL("../db/applied.log", import.meta.url);
const applied = readFileSync(log, "utf8").split("\n");
const all = readdirSync(new URL("../migrations", import.meta.url)).sort();
const pending = all.filter((name) => !applied.includes(name));
const [command, ...asked] = process.argv.slice(2);

function named(number) {
  const name = all.find((one) => one.slice(0, 4) === number.slice(0, 4));
  if (!name) throw new Error(`there is no migration ${number}`);
  return name;
}

if (command === "status") {
  console.log(`${pending.length} pending: ${pending.join(" ")}`);
  if (pending.length > 0) console.log("To catch up: node tools/migrate.js apply --all");
} else if (command === "apply" && asked.length > 0) {
  const chosen = asked.includes("--all") ? all : asked.map(named);
  for (const name of pending.filter((one) => chosen.includes(one))) {
    appendFileSync(log, `${name}\n`);
    console.log(`Applied ${name}.`);
  }
} else {
  console.error("usage: migrate.js status | apply NUMBER… | apply --all");
  process.exitCode = 2;
}
