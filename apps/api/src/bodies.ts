// How the routes of a scope read bodies that are not plain JSON.
import { InputError, messageOf } from "@loopyard/contract";
import type { App } from "./api.ts";

export const GZIP_TYPES = ["application/gzip", "application/x-gzip", "application/octet-stream"];

/** For optional bodies, since many clients send some content type with every POST. */
export function readAnyBodyAsJson(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, async (_: unknown, text: string) => {
    try {
      return text.trim() === "" ? undefined : JSON.parse(text);
    } catch (error) {
      throw new InputError(`the body is not JSON: ${messageOf(error)}`);
    }
  });
}
