import type { BaseTree, Change, Draft, NeededName, ReadBlob } from "../change.ts";
import { isProse } from "../edges/noise.ts";
import { type Edit, type Replayed, replay } from "../edges/replay.ts";
import { addedCode, addedLines, neededNames, wordsIn } from "./names.ts";
import { cut, documentsOf, messagesOf } from "./prose.ts";
import { documentsSection, namesSection } from "./render.ts";
import { hashLikeIn, isTelltale, leaksIn, peopleIn, squeezed, withoutLeaks } from "./withheld.ts";

/** A draft lists this many. The check flags the others. */
const MOST_NAMES = 200;
/** Of the tests' changes, and again of the source's, that a model is shown. */
const MOST_DIFF_CHARS = 30_000;
const CONTEXT_LINES = 3;

/** The new lines with some around them. */
function excerptOf({ path, lines, origins }: Edit): string {
  const isNear = (at: number) =>
    origins.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).includes(-1);
  const shown = lines.flatMap((line, at) => {
    if (isNear(at)) return `${origins[at] === -1 ? "+" : " "}${line}`;
    return at > 0 && isNear(at - 1) ? "…" : [];
  });
  return [`--- ${path}`, ...shown].join("\n");
}

function withheldOf({ edits }: Replayed, names: NeededName[], people: string[]): Draft["withheld"] {
  const code = edits.filter(({ path }) => !isProse(path));
  const solution = code.filter(({ role }) => role !== "test");
  // A line that is only a name or a type, as a formatter leaves them, has to be told.
  const told = namesSection(names.filter(({ kind }) => kind !== "text"));
  const lines = solution.flatMap(addedLines).map(squeezed).filter(isTelltale);
  // Someone who commits as "test" or "root" does not take that word out of every requirement.
  const words = wordsIn(code.map((edit) => `${edit.path}\n${edit.lines.join("\n")}`).join("\n"));
  return {
    lines: [...new Set(lines)].filter((line) => !told.includes(line)),
    people: people.filter((name) => !words.has(name)),
    spared: hashLikeIn(code.map((edit) => `${edit.path}\n${addedCode(edit)}`).join("\n")),
  };
}

async function draftOf(replayed: Replayed, people: string[]): Promise<Draft> {
  const { change, edits } = replayed;
  const found = await neededNames(replayed);
  const withheld = withheldOf(replayed, found, people);
  const names = found.filter(({ kind, name }) => kind !== "text" || !leaksIn(name, withheld)[0]);
  const clean = (text: string) => withoutLeaks(text, withheld);
  const sections = [
    messagesOf(change.messages, clean) || "No description of this change was recorded.",
    documentsSection(documentsOf(edits, clean)),
    namesSection(names.slice(0, MOST_NAMES)),
  ];
  const excerpts = (role: Edit["role"]) =>
    cut(
      edits
        .filter((edit) => edit.role === role)
        .map(excerptOf)
        .join("\n"),
      MOST_DIFF_CHARS,
    );
  return {
    unit: change.id,
    text: `${clean(sections.filter(Boolean).join("\n\n"))}\n`,
    names,
    withheld,
    excerpts: { tests: excerpts("test"), source: excerpts("source") },
  };
}

/** One draft for each change. `people` are the names and addresses of authors and committers. */
export async function draftRequirements(
  changes: Change[],
  readBlob: ReadBlob,
  options: { base?: BaseTree; people?: string[] } = {},
): Promise<Draft[]> {
  const named = changes.flatMap(({ messages }) => messages.flatMap(peopleIn));
  const everyone = new Set([...(options.people ?? []), ...named].map(squeezed));
  const people = [...everyone].filter((name) => name.length > 2);
  const drafts: Draft[] = [];
  for await (const replayed of replay(changes, readBlob, options.base ?? new Map())) {
    drafts.push(await draftOf(replayed, people));
  }
  return drafts;
}
