/** At most `most` characters, and never half of a surrogate pair. */
export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…`;
}

/** The first `most` names, and how many more there are. `count` is for a list that was cut already. */
export function someNames(names: readonly string[], most: number, count = names.length): string {
  const shown = names.slice(0, most);
  return shown.join(", ") + (count > shown.length ? ` and ${count - shown.length} more` : "");
}

/** The form of UTF-16 that a byte-order mark names. Undefined for other bytes, which are read as UTF-8. */
export function markedEncoding([first, second]: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}
