import { RE2JS } from "re2js";

/** RE2 takes linear time, so that no author's pattern can stall a worker on an agent's text. */
export function patternOf(source: string): (text: string) => boolean {
  const pattern = RE2JS.compile(source, RE2JS.MULTILINE);
  return (text) => pattern.test(text);
}
