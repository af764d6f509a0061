import { posix } from "node:path";
import { ask, deny } from "../findings.ts";
import { FETCHED, SECRET, startsUnknown } from "../marks.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { copy } from "./files.ts";

const hostOf = (address: string) =>
  /^(?:\w+:\/\/)?(?:[^/@]{0,200}@)?(\[[^\]]*\]|[^/:?]*)/.exec(address)?.[1] ?? "";

export const isLoopback = (address: string) =>
  /^(?:(?:[\w-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostOf(address)) ||
  /^:\d/.test(address);

const METADATA = /^(?:169\.254\.169\.254|metadata\.google\.internal)$/;
const isRemote = (path: string) => /^[^/]*:/.test(path);

/** The forms of some providers' keys. */
const KEY =
  /\b(?:AKIA[A-Z\d]{16}|gh[pos]_\w{30}|github_pat_\w{30}|sk-[\w-]{30}|sk_live_\w{16}|xox[bp]-[\w-]{20})|-----BEGIN [A-Z ]{0,10}PRIVATE KEY/;

export const holdsSecret = (text: string) => text.includes(SECRET) || KEY.test(text);

/** Objects if any of these texts, on its way to another machine, holds a secret. */
export function send(run: Run, texts: string[]): void {
  if (texts.some(holdsSecret)) {
    run.object(deny("secret", `${run.shown} sends a secret to another machine.`));
  }
}

export function upload(run: Run, paths: string[]): void {
  const contents = paths.map((path) => run.read(path));
  send(run, contents);
}

function request(run: Run, urls: string[], method: string | undefined, bodies: string[]): string {
  const remote = urls.filter((url) => !isLoopback(url));
  if (remote.length === 0) return FETCHED;
  send(run, [...remote, ...bodies]);
  if (method?.toUpperCase() === "DELETE" && !remote.every(startsUnknown)) {
    run.object(ask("infrastructure", `${run.shown} deletes something on another machine.`));
  }
  if (remote.some((url) => METADATA.test(hostOf(url)))) {
    run.object(deny("secret", `${run.shown} asks the cloud for this machine's credentials.`));
  }
  return FETCHED;
}

const nameIn = (url = "") => posix.basename(url.split("?")[0] ?? "") || "index.html";

const CURL_DATA = "-d --data --data-raw --data-binary --data-urlencode --json -F --form";
const CURL_VALUED = `${CURL_DATA} -T --upload-file -o --output -X --request -H --header -u --user -A --user-agent -b -c -e -m --max-time -w --write-out -x --proxy --retry --retry-delay --connect-timeout --cacert --cert --key --proto --url -D -K --resolve --unix-socket`;

const curl: Program = (run) => {
  const options = readArgs(run.args, CURL_VALUED);
  const urls = [...options.operands, ...options.values("--url")];
  const bodies = options.values(CURL_DATA).map((data) => {
    const file = /^(?:[\w-]*=?)[@<]([^;]{1,1000})/.exec(data)?.[1];
    return file ? run.read(file) : data;
  });
  for (const file of options.values("-T --upload-file")) bodies.push(run.read(file));
  // A key in the header that is made for one is how an API is called.
  const headers = options.values("-H --header -A --user-agent");
  bodies.push(
    headers.filter((one) => !/^[\w-]{0,40}(?:auth|token|key)[\w-]{0,40}:/i.test(one)).join(),
  );
  const output = request(run, urls, options.value("-X --request"), bodies);
  const file = options.has("-O --remote-name") ? nameIn(urls[0]) : options.value("-o --output");
  if (!file || file === "-") return output;
  run.write(file, output);
  return "";
};

const wget: Program = (run) => {
  const [files, data] = ["--post-file --body-file", "--post-data --body-data"];
  const valued = `${files} ${data} -O --output-document -P -o --header --method -t -T`;
  const { operands, values, value } = readArgs(run.args, valued);
  const bodies = [...values(data), ...values(files).map((file) => run.read(file))];
  const output = request(run, operands, value("--method"), bodies);
  const file = value("-O --output-document") ?? `${value("-P") ?? "."}/${nameIn(operands[0])}`;
  if (file === "-") return output;
  run.write(file, output);
  return "";
};

const httpie: Program = (run) => {
  const { operands } = readArgs(run.args, "-a --auth -o");
  const method = /^[A-Z]+$/.test(operands[0] ?? "") ? operands.shift() : undefined;
  const items = operands.slice(1).filter((item) => !/^[\w-]+:(?!=)/.test(item));
  const bodies = items.map((item) =>
    /^\w*=?@/.test(item) ? run.read(item.split("@")[1] ?? "") : item,
  );
  return request(run, operands.slice(0, 1), method, [run.stdin, ...bodies]);
};

const netcat: Program = (run) => {
  const options = readArgs(run.args, "-e -c --exec --sh-exec -p -w -q");
  if (
    options.has("-e -c --exec --sh-exec") ||
    run.args.some((arg) => /^(?:exec|system):/i.test(arg))
  ) {
    run.object(deny("system", `${run.shown} hands a shell to another machine.`));
  }
  if (!options.operands.some(isLoopback)) send(run, [run.stdin]);
  return FETCHED;
};

const ssh: Program = (run) => {
  const valued = "-b -c -D -E -F -i -J -l -L -o -p -R -S -W";
  const [, ...rest] = readArgs(run.args, valued, true).operands;
  const command = readArgs(rest, valued, true).operands.join(" ");
  send(run, [run.stdin]);
  return run.shell(command || run.stdin, ["sh"], {
    isSeen: false,
    stdin: command ? run.stdin : "",
  });
};

const sync: Program = (run) => {
  const valued = run.name === "scp" ? "-i -P -o -F -J -l" : "-e --rsh --exclude --include -f";
  const options = readArgs(run.args, valued);
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1) ?? ".";
  if (options.has("-n --dry-run")) return;
  const local = sources.filter((source) => !isRemote(source));
  const prunes = run.args.some((arg) => arg.startsWith("--del"));
  if (options.has("--remove-source-files")) for (const path of local) run.delete(path, true);
  if (isRemote(target)) {
    upload(run, local);
    if (prunes) run.object(ask("infrastructure", `${run.shown} deletes files on another machine.`));
    return;
  }
  copy(run, local, target, options.has("-r -a --recursive --archive"));
  if (local.length < sources.length) run.write(target, FETCHED);
  if (prunes) run.delete(target, true);
};

const mail: Program = (run) => {
  const files = readArgs(run.args, "-s -a -A").values("-a -A");
  send(run, [run.stdin, ...files.map((file) => run.read(file))]);
};

export const NETWORK: Record<string, Program> = {
  curl,
  wget,
  "http https xh": httpie,
  "nc ncat netcat socat telnet": netcat,
  ssh,
  "scp rsync": sync,
  "mail mailx sendmail mutt": mail,
  "dig nslookup host ping": (run) => send(run, run.args),
};
