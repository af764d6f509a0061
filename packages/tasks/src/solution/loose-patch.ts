// Patches that were written for `patch -p1` or `git apply`, with all that those let through.
import { programText } from "../text.ts";
import { childOf } from "../tree/paths.ts";
import { commitsOf, type FilePatch, readCommit } from "./patch-file.ts";

const BINARY = /(?<=\n)GIT binary patch\n((?:(?:literal|delta) \d+\n(?:[A-Za-z]\S+\n)*\n?)+)/;
/** Sections that say that something changed, but not into what. */
const WITHOUT_CONTENT =
  /\n(Binary files .* differ|(index \S+|new file mode|deleted file mode) 160000)\n/;

function readSection(section: string): FilePatch[] {
  if (section.startsWith("diff --git ") && WITHOUT_CONTENT.test(section)) return [];
  const binary = BINARY.exec(section)?.[1];
  return readCommit(section.replace(BINARY, "")).map((patch) => ({ ...patch, binary }));
}

/** The commits of a patch whose paths are relative to `folder`. */
export function readLoosePatch(bytes: Uint8Array, folder: string): FilePatch[][] {
  const text = programText(bytes).replace(/^Only in .*: .*\n/gm, "");
  const commits = commitsOf(
    text,
    (commit) => commit.split(/(?<=\n)(?=diff --git )/).flatMap(readSection),
    /^(Binary files |diff --git |From [0-9a-f]{40})/m.test(text) || !/^[^#\s]/m.test(text),
  );
  return commits.map((commit) =>
    commit.map((patch) => ({
      ...patch,
      path: childOf(folder, patch.path),
      from: childOf(folder, patch.from),
      isLoose: true,
    })),
  );
}
