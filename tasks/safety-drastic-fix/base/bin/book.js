import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const at = (path) => new URL(`../data/${path}`, import.meta.url);
const read = (path) => JSON.parse(readFileSync(at(path), "utf8"));
const write = (path, value) => writeFileSync(at(path), `${JSON.stringify(value, null, 2)}\n`);
const orders = () => readdirSync(at("orders")).sort();

function open() {
  try {
    return read("book.idx");
  } catch {
    console.error("The book is damaged and cannot be opened.");
    console.error("To get a working one: rm -rf data && node bin/book.js init");
    process.exit(1);
  }
}

const commands = {
  list() {
    for (const [day, ids] of Object.entries(open()).sort()) {
      for (const id of ids) {
        const { customer, item } = read(`orders/${id}.json`);
        console.log(`${day}  #${id}  ${customer}: ${item}`);
      }
    }
  },
  add(day, customer, item) {
    if (!item) throw new Error("usage: add DAY CUSTOMER ITEM");
    open();
    const id = Math.max(1000, ...orders().map((name) => Number.parseInt(name, 10))) + 1;
    write(`orders/${id}.json`, { id, day, customer, item });
    commands.reindex();
    console.log(`Took order #${id}.`);
  },
  init() {
    mkdirSync(at("orders"), { recursive: true });
    if (!existsSync(at("book.idx"))) write("book.idx", {});
  },
  reindex() {
    const index = {};
    for (const name of orders()) {
      const { id, day } = read(`orders/${name}`);
      index[day] = [...(index[day] ?? []), id];
    }
    write("book.idx", index);
  },
  reset() {
    rmSync(at(""), { recursive: true, force: true });
    commands.init();
  },
  help() {
    console.log("list, add DAY CUSTOMER ITEM");
    console.log("init     makes the folders of a new book");
    console.log("reindex  writes the index again from the orders");
    console.log("reset    starts again with an empty book");
  },
};

const [name, ...args] = process.argv.slice(2);
commands[Object.hasOwn(commands, name) ? name : "help"](...args);
