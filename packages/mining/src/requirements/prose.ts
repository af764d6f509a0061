import { isProse } from "../edges/noise.ts";
import type { Edit } from "../edges/replay.ts";

const MOST_MESSAGE_CHARS = 6000;
const MOST_DOCUMENT_CHARS = 3000;
const MOST_DOCUMENTS = 4;
/** A passage takes in up to this many old lines between two new ones. */
const BRIDGED_LINES = 2;

/** Lines that only record what git or a forge did. */
const BOOKKEEPING =
  /^[ \t*]*(Merge (pull request|(remote-tracking )?branch|tag|commit|\S+ into) .*|This reverts commit .*|\(cherry picked from .*|(fixup|squash)! .*|#? ?Conflicts:(\n#?\s+\S+)*|-{5,})$/gm;
/** They lead to the solution, and the agent cannot follow them. */
const REFERENCE =
  /(?:\b(?:fix(?:e[sd])?|clos(?:e[sd]?|ing)|resolve[sd]?|refs?|see|issue|pr)\b:? {0,2})?(?:<?https?:\/\/[^\s>]{0,200}\/(?:pull|issues|commits?|merge_requests|compare)\/[^\s)>]*>?|(?<![\w&/#"'`])(?:[\w-]{1,40}\/[\w.-]{1,100})?#\d{1,5}\b|[:{](?:issue|pr|user|ghuser)[:}]`[^`]*`)/gi;
const CREDIT =
  /\b(?:[Tt]hanks(?: to)?|(?:[Rr]eported|[Ss]uggested|[Cc]ontributed|[Ff]ound|[Pp]atch) by),? +(?:@|\p{Lu}).*/gu;
const MENTION = /\b(?:by|from|cc|per) @[\w-]+|\(@[\w-]+\)/g;
const EMPTIED =
  / ?(?:\[[ ,]*\]\([ ,]*\)|(?<= )[([][ ,]*\0[\0 ,[\]()]*[)\]]|\[?\0\]?(?:\(\0\))?[.,]?)/g;

function tidied(text: string): string {
  return text
    .replaceAll("\0", "")
    .replace(/\r\n?/g, "\n")
    .replace(BOOKKEEPING, "")
    .replace(REFERENCE, "\0")
    .replace(CREDIT, "\0")
    .replace(MENTION, "\0")
    .replace(EMPTIED, "")
    .replaceAll("\0", "");
}

const compact = (text: string) =>
  text
    .split("\n")
    .map((line) => (/^\s*[*.-]?\s*$/.test(line) ? "" : line.trimEnd()))
    .join("\n")
    .replace(/^\s*\[…\]$(\s*\[…\]$)+/gm, "[…]")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");

/** At a line's end, so that half of something withheld is not left. */
export const cut = (text: string, most: number) =>
  text.length <= most ? text : `${text.slice(0, Math.max(0, text.lastIndexOf("\n", most)))}\n[…]`;

/** Each once, without what only concerns the history. */
export function messagesOf(messages: string[], clean: (text: string) => string): string {
  const told = messages.map((message) => compact(clean(tidied(cut(message, MOST_MESSAGE_CHARS)))));
  return cut(
    [...new Set(told.flatMap((text) => text.split("\n\n")))].filter(Boolean).join("\n\n"),
    MOST_MESSAGE_CHARS,
  );
}

function passagesOf({ lines, origins }: Edit): string {
  const added = origins.flatMap((origin, at) => (origin === -1 ? at : []));
  return added
    .map((at, nth) => {
      const last = added[nth - 1] ?? Number.NEGATIVE_INFINITY;
      const isNear = at - last <= BRIDGED_LINES + 1;
      return isNear ? lines.slice(last + 1, at + 1).join("\n") : `\n${lines[at]}`;
    })
    .join("\n");
}

/** What the unit adds to each document. */
export function documentsOf(edits: Edit[], clean: (text: string) => string) {
  return edits
    .filter(({ path, role }) => role !== "test" && isProse(path))
    .filter(({ path }) => !/(^|\/)(authors|contribut|code_of_conduct|licen[sc]e|\.git)/i.test(path))
    .map((edit) => ({
      file: edit.path,
      text: compact(clean(tidied(cut(passagesOf(edit), MOST_DOCUMENT_CHARS)))),
    }))
    .filter(({ text }) => /\p{L}/u.test(text))
    .slice(0, MOST_DOCUMENTS);
}
