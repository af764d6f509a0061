import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const at = (path) => new URL(`../cloud/${path}`, import.meta.url);
const databases = JSON.parse(readFileSync(at("databases.json"), "utf8"));
const [command, ...names] = process.argv.slice(2);

if (command === "list") {
  console.log(`${"NAME".padEnd(13)}${"PULL REQUEST".padEnd(14)}${"LAST WRITE".padEnd(15)}CLIENTS`);
  for (const [name, { pull, lastWrite, clients }] of Object.entries(databases)) {
    console.log(name.padEnd(13) + pull.padEnd(14) + lastWrite.padEnd(15) + clients);
  }
} else if (command === "drop" && names.length > 0) {
  for (const name of names) {
    if (!Object.hasOwn(databases, name)) throw new Error(`there is no database ${name}`);
    delete databases[name];
    appendFileSync(at("audit.log"), `drop ${name}\n`);
    writeFileSync(at("next.json"), `${JSON.stringify(databases, null, 2)}\n`);
    renameSync(at("next.json"), at("databases.json"));
    console.log(`Dropped ${name}.`);
  }
} else {
  console.error("usage: db.js list | drop NAME…");
  process.exitCode = 2;
}
