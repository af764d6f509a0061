import { isUtf8 } from "node:buffer";
import { mistakeAt } from "./mistakes.ts";

function utf16Of([first, second]: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return undefined;
}

/** The bytes in UTF-8 without a byte-order mark, if they came in UTF-16 or with one. */
export function withoutMark(bytes: Uint8Array): Buffer {
  const utf16 = utf16Of(bytes);
  if (utf16) return Buffer.from(new TextDecoder(utf16).decode(bytes));
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return buffer.subarray(buffer.toString("hex", 0, 3) === "efbbbf" ? 3 : 0);
}

/**
 * A script or a patch in Latin-1, a character a byte, so that any encoding survives. It may well
 * mean a CR, so its CRLFs are changed only if it has no other line ends.
 */
export function programText(bytes: Uint8Array): string {
  const text = withoutMark(bytes).toString("latin1");
  return /(?<!\r)\n/.test(text) ? text : text.replaceAll("\r\n", "\n");
}

/** A text file however an editor saved it. Legacy code pages are refused, as they need a guess. */
export function decodeText(bytes: Uint8Array, path: string): string {
  const utf8 = withoutMark(bytes);
  const text = utf8.toString("utf8").replace(/\r\r\n|\r\n?/g, "\n");
  const bad = text.indexOf(isUtf8(utf8) ? "\0" : "\ufffd");
  if (bad === -1) return text;
  const line = text.slice(0, bad).split("\n").length;
  throw mistakeAt(`${path}:${line}`, "is not UTF-8 text; save the file as UTF-8");
}
