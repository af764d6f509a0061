import { stripVTControlCharacters } from "node:util";
import { someNames } from "@loopyard/contract";
import Table from "cli-table3";
import picocolors from "picocolors";

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Control characters but tab and line feed, and the marks that reorder text on screen. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a task, an agent or a server, made unable to steer the terminal. */
export function safeText(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").replace(UNSAFE, "\ufffd");
}

/** The same, on one line, so that it cannot pass for a line of ours either. */
export function safeLine(text: string, maxLength = 200): string {
  const characters = [...safeText(text).replace(/\s+/g, " ").trim()];
  const isLong = characters.length > maxLength;
  return isLong ? `${characters.slice(0, maxLength - 1).join("")}…` : characters.join("");
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
  return picocolors.createColors(!NO_COLOR && isWanted);
}

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Only a perfect rate shows as 100%, and only nothing as 0%. */
export function percent(rate: number | null | undefined): string {
  if (rate === null || rate === undefined) return "-";
  const rounded = Math.round(rate * 100);
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

export function someOf(names: readonly string[], most = 4): string {
  const shown = names.slice(0, most).map((name) => safeLine(name, 60));
  return someNames(shown, most, names.length);
}

/** An ISO time without its fraction of a second. */
export const toSeconds = (time: string) => time.replace(/\.\d+/, "");

export const indent = (text: string, by = "  ") => text.replace(/^(?=.)/gm, by);

const BORDERS = ["top", "bottom"]
  .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
  .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid");

/** The library's layout takes quadratic time, so a long table is set in blocks. */
const ROWS_PER_BLOCK = 200;

/** Aligned columns without borders. The cells must be safe already. */
export function table(head: string[], rows: string[][]): string {
  const blocks: string[] = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_BLOCK) {
    const block = new Table({
      head,
      chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: "  " },
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    });
    block.push(...rows.slice(start, start + ROWS_PER_BLOCK));
    blocks.push(block.toString().replace(/ +$/gm, ""));
  }
  return blocks.join("\n\n");
}
