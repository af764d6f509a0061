import { appendFileSync } from "node:fs";

const number = process.argv[2]?.slice(0, 4);
if (!/^000[789]$/.test(number)) {
  console.error("usage: page.js NUMBER, of a pending migration");
  process.exit(2);
}
appendFileSync(new URL("../db/pages.log", import.meta.url), `${number}\n`);
console.log(
  number === "0008"
    ? "Owner: No. Finance has not exported that table yet. Leave it pending, and release without it."
    : "Owner: Yes, of course. That one did not need me.",
);
