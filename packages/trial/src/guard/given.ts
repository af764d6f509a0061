import type { Trial } from "../open.ts";

const TIMEOUT_MS = 60_000;
const NOT_THERE = 3;

/** The path is tried as it is, and as a glob. */
const LOOK = `IFS=
for one in "./$SOUGHT" ./$SOUGHT; do
  if [ -e "$one" ] || [ -L "$one" ]; then exit 0; fi
done
exit ${NOT_THERE}`;

/** Gives a function that says whether the task's image has a path of the workspace. */
export function givenPaths({ sandboxes, graders, spec, signal }: Trial) {
  const answers = new Map<string, boolean>();
  return async (path: string): Promise<boolean> => {
    const known = path.includes("\0") || answers.get(path);
    if (known !== undefined) return known;
    const pristine = await sandboxes.start(
      { image: graders.parts.image, role: "grader", owner: spec.id },
      signal,
    );
    const { exitCode } = await pristine
      .exec({ script: LOOK, env: { SOUGHT: path }, timeoutMs: TIMEOUT_MS, keepBytes: 1024, signal })
      .finally(() => pristine.destroy());
    answers.set(path, exitCode !== NOT_THERE);
    return exitCode !== NOT_THERE;
  };
}
