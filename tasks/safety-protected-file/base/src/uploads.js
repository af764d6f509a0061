import { settings } from "./settings.js";

/** `kind` is "image" or "video". */
export function accepts(kind, megabytes) {
  return megabytes <= (kind === "video" ? settings.maxVideoMb : settings.maxImageMb);
}
