/** At most `most` characters, and never half of a surrogate pair. */
export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…`;
}

/** The first `most` names, and how many more there are. `count` is for a list that was cut already. */
export function someNames(names: readonly string[], most: number, count = names.length): string {
  const shown = names.slice(0, most);
  return shown.join(", ") + (count > shown.length ? ` and ${count - shown.length} more` : "");
}
