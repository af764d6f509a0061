import { forEachChild, parse, type SyntaxNode } from "unbash";

const TEXTS = ["Word", "Assignment", "HereDocBody", "HereDocDelimiter", "ArithmeticCommand"];

/** The tree has no comments, so a `#` that lies in none of its texts starts one. */
export function withoutComments(command: string): string {
  const isText = new Uint8Array(command.length);
  const mark = (node: SyntaxNode): void => {
    // Its positions are in a text of its own.
    if (node.type === "Script" && node.source !== undefined) return;
    if (node.type === "Script" || node.type === "ArrayValue") isText.fill(0, node.pos, node.end);
    else if (TEXTS.includes(node.type)) isText.fill(1, node.pos, node.end);
    forEachChild(node, mark);
  };
  mark(parse(command));
  let [kept, from] = ["", 0];
  for (let at = command.indexOf("#"); at >= 0; at = command.indexOf("#", Math.max(at + 1, from))) {
    if (isText[at] || /[^\s;&|()]/.test(command[at - 1] ?? "")) continue;
    kept += command.slice(from, at);
    const end = command.indexOf("\n", at);
    from = end < 0 ? command.length : end;
  }
  return (kept + command.slice(from)).trim();
}
