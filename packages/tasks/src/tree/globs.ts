import picomatch from "picomatch";

/** A glob that matches a folder takes in all that is under it. */
export const matcherOf = (globs: readonly string[]): ((path: string) => boolean) =>
  picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
