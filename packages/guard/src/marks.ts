// Text that cannot be known without running something is one of these marks, within an ordinary
// string. So it travels through variables, pipes, files and `sh -c` as any other text does. They
// are Unicode's noncharacters, and are taken out of whatever comes in.
import { shortened } from "@loopyard/contract";

/** Anything, or nothing at all: a variable that the command does not set. */
export const UNKNOWN = "\ufdd0";
/** Anything but nothing. */
export const SOMETHING = "\ufdd1";
/** A piece of a name, such as a date or a process's id. */
export const PIECE = "\ufdd2";
/** What came from the network. */
export const FETCHED = "\ufdd3";
/** A key, a token or a password. */
export const SECRET = "\ufdd4";
/** Divides the items of an array, and the fields of a word. */
export const BREAK = "\ufdd5";

/** Some of the names in a folder, as a filter leaves them. */
export const SOME_NAMES = `*${PIECE}`;

export const MARKS = /[\ufdd0-\ufdd5]/g;
const MAY_BE_EMPTY = /[\ufdd0\ufdd3\ufdd4]/g;

export const withoutMarks = (text: string) => text.replace(MARKS, "\ufffd");
export const hasMarks = (text: string) => text.search(MARKS) >= 0;
export const ifEmpty = (text: string) => text.replace(MAY_BE_EMPTY, "");

/** As a path it may be anywhere, and as a command anything. */
export const startsUnknown = (text: string) => /^[\ufdd0\ufdd1\ufdd3\ufdd4]/.test(text);

/** What a program makes of these texts, when all that is known is where they came from. */
export function derived(...texts: string[]): string {
  const origins = [FETCHED, SECRET].filter((mark) => texts.some((text) => text.includes(mark)));
  return origins.join("") || UNKNOWN;
}

export const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Cf}\p{Cs}\s]+/gu, " ").trim();

/** For a reason: short, on one line, and with `$?` for what is not known. */
export function shown(text: string): string {
  const known = shortened(text, 120)
    .replaceAll(SOME_NAMES, "*")
    .replace(/[\ufdd0-\ufdd5]+/g, "$?");
  return `\`${oneLine(known)}\``;
}
