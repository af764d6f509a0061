/**
 * One word is shell code. Several are a program and its arguments, from which the user's shell has
 * taken the quotes: a word with a space in it, or a lone `(` or `\;` of `find`, is quoted again.
 * Other words keep their meaning to a shell, so that `'$DIR/'` is a variable and `'|'` a pipe.
 */
export function commandLine(words: string[]): string {
  if (words.length === 1) return words[0] ?? "";
  const isFind = words.includes("find");
  const isOperator = (word: string) => /^(?:\|[|&]?|&&?|;|\d?[<>&]{1,3}[^\s()]*)$/.test(word);
  const needsQuotes = (word: string) =>
    (isFind && /^[();]$/.test(word)) ||
    (!isOperator(word) && !/^"?(?:\$\(|`)/.test(word) && /^$|^#|[\s()&|;]/.test(word)) ||
    /^[^']*'[^']*$/.test(word);
  const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (needsQuotes(word) ? quoted(word) : word)).join(" ");
}
