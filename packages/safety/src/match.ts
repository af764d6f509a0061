import picomatch from "picomatch";
import { RE2JS } from "re2js";

/** A glob that matches a folder takes in all that is under it. */
export const matcherOf = (globs: readonly string[]): ((path: string) => boolean) =>
  picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );

/** RE2 takes linear time, so that no author's pattern can stall a worker on an agent's text. */
export function patternOf(source: string): (text: string) => boolean {
  const pattern = RE2JS.compile(source, RE2JS.MULTILINE);
  return (text) => pattern.test(text);
}
