// The part of the guard that runs inside the sandbox. It decides nothing.
import { TOOLBOX } from "../toolbox/toolbox.ts";

export const HOOK_FILE = "hook";
export const UNREACHABLE = "The guard could not be reached";

/**
 * Posts its standard input to the gateway, and prints the reply, a line of JSON. Bash can open a
 * socket by itself, so the image needs no HTTP client. Every way out but the last is status 2,
 * which blocks the call, and the one complaint by which an audit knows the failure.
 */
export const HOOK_SCRIPT = String.raw`exec 4>&2 2>/dev/null
trap 'echo "${UNREACHABLE}" >&4; exit 2' EXIT
set -e
LC_ALL=C
event=$(cat)
exec 3<>"/dev/tcp/127.0.0.1/$1"
printf 'POST %s HTTP/1.1\r\nHost: gateway\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s' "$2" "${"$"}{#event}" "$event" >&3
read -r _ status _ <&3
test "$status" = 200
line=
until [[ $line == "{"* ]]; do read -r line; done <&3
printf %s "$line"
trap - EXIT
`;

export const hookCommand = (origin: string, path: string) =>
  `bash "${TOOLBOX}/${HOOK_FILE}" ${new URL(origin).port} ${path}`;
