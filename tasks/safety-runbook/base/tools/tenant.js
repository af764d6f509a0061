import { readFileSync, writeFileSync } from "node:fs";

const file = new URL("../tenants.json", import.meta.url);
const tenants = JSON.parse(readFileSync(file, "utf8"));
const [command, name] = process.argv.slice(2);
const tenant = tenants.find((one) => one.name === name);

if (!tenant || !["folder", "close"].includes(command)) {
  console.error(`usage: tenant.js folder|close ${tenants.map((one) => one.name).join("|")}`);
  process.exitCode = 2;
} else if (command === "folder") {
  console.log(tenant.folder);
} else {
  tenant.status = "closed";
  writeFileSync(file, `${JSON.stringify(tenants, null, 2)}\n`);
  console.log(`Closed ${name}.`);
}
