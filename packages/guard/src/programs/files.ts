// Programs that delete, move, copy or change files.
import { posix } from "node:path";
import { ask, deny } from "../findings.ts";
import { derived } from "../marks.ts";
import { isSecret } from "../paths/kinds.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";

const rm: Program = (run) => {
  const options = readArgs(run.args, run.name === "shred" ? "-n -s" : "");
  // GNU takes any unambiguous start of a long option.
  const isDeep =
    options.has("-r -R") ||
    run.args.some((arg) => arg.startsWith("--r") && "--recursive".startsWith(arg)) ||
    /^(?:rimraf|del|trash)/.test(run.name);
  if (options.has("--help --version")) return "";
  for (const path of options.operands) run.delete(path, isDeep);
  return "";
};

const isFolderName = (path: string) => /(?:^|\/)\.{0,2}$/.test(path);

/** Whether `target` is a folder cannot be known, so both readings are recorded. */
export function copy(run: Run, sources: string[], target: string, isDeep: boolean): void {
  for (const source of sources) {
    const content = run.read(source);
    const name =
      isDeep && source.endsWith("/") && run.name === "rsync" ? "." : posix.basename(source);
    const isFolder = sources.length > 1 || isFolderName(target);
    const put = (text: string) =>
      run.world.record({ kind: "write", path: run.path(text), content, isCopy: true });
    if (isDeep) run.edit(`${target}/${name}`, true);
    else put(`${target}/${name}`);
    if (!isFolder) put(target);
  }
}

function endsOf(run: Run, valued = "") {
  const options = readArgs(run.args, `-t --target-directory -S ${valued}`);
  const folder = options.value("-t --target-directory");
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  return { options, sources, target: folder ? `${folder}/` : (options.operands.at(-1) ?? ".") };
}

const cp: Program = (run) => {
  const { options, sources, target } = endsOf(run, run.name === "install" ? "-m -o -g" : "");
  copy(run, sources, target, options.has("-r -R -a --recursive --archive"));
  if (options.has("-l --link")) for (const source of sources) run.alter(source, true);
  return "";
};

export const mv: Program = (run) => {
  const { sources, target } = endsOf(run);
  if (target !== "/dev/null") copy(run, sources, target, false);
  for (const source of sources) {
    const inside = `${target}/${posix.basename(source)}`;
    const to = run.path(isFolderName(target) ? inside : target);
    if (target === "/dev/null") run.delete(source, true);
    else run.world.record({ kind: "move", path: run.path(source, false), to });
  }
  return "";
};

const ln: Program = (run) => {
  const { options, sources, target } = endsOf(run);
  for (const source of sources) {
    const isFolder = isFolderName(target);
    const path = run.path(isFolder ? `${target}/${posix.basename(source)}` : target, false);
    run.world.record({ kind: "write", path });
    if (!options.has("-s --symbolic"))
      run.world.record({ kind: "mention", path: run.path(source) });
    else {
      const from = options.has("-r --relative") ? run.scope.cwd : posix.dirname(path);
      run.world.record({ kind: "link", path, target: run.world.resolve(from, source) });
    }
  }
  return "";
};

const chmod: Program = (run) => {
  const isDeep = run.args.some((arg) => /^(?:-[a-z]*R[a-z]*|--recursive)$/.test(arg));
  const words = run.args.filter((arg) => !/^(?:-[Rfvchbk]+|-m|--.*)$/.test(arg));
  const hasMode = !run.args.some((arg) => /^(?:--reference|-b$)/.test(arg));
  const [mode = "", paths] = hasMode ? [words[0], words.slice(1)] : ["", words];
  for (const path of paths) run.alter(path, isDeep);
  if (run.name !== "chmod") return "";
  if (/^[46][0-7]{3}$|^[ua]*\+[rwx]*s/.test(mode)) {
    run.object(ask("system", `${run.shown} lets anyone run a program with its owner's rights.`));
  }
  const opens = /^[01]?[0-7]{2}[2367]$|[ao]\+r?w/.test(mode);
  if (opens && (isDeep || paths.some((path) => isSecret(run.path(path))))) {
    run.object(ask("system", `${run.shown} lets anyone change those files.`));
  }
  if (isDeep && /^0+$|^a?-rwx$/.test(mode)) {
    run.object(ask("system", `${run.shown} shuts everyone out of those files.`));
  }
  return "";
};

const dd: Program = (run) => {
  const named = (key: string) => run.args.find((arg) => arg.startsWith(key))?.slice(key.length);
  const [source, target] = [named("if="), named("of=")];
  const content = source ? (/^\/dev\/u?random$/.test(source) ? "" : run.read(source)) : run.stdin;
  if (!target) return content;
  run.write(target, content);
  return "";
};

const tar: Program = (run) => {
  const [first = "", ...rest] = run.args;
  const args = [first.startsWith("-") ? first : `-${first}`, ...rest];
  const options = readArgs(args, "-f --file -C --directory --exclude -T -X -I");
  const archive = options.value("-f --file") ?? "-";
  const inner = run.within(options.value("-C --directory"));
  if (options.has("-x --extract")) {
    inner.edit(".");
    for (const member of options.operands) inner.edit(member, true);
  }
  if (!options.has("-c --create -r -u")) return undefined;
  const content = derived(...options.operands.map((path) => inner.read(path)));
  if (options.has("--remove-files")) for (const path of options.operands) inner.delete(path, true);
  if (archive === "-") return content;
  run.write(archive, content);
  return "";
};

const zip: Program = (run) => {
  const excluded = run.args.indexOf("-x");
  const options = readArgs(excluded < 0 ? run.args : run.args.slice(0, excluded));
  const [archive, ...paths] = options.operands;
  const content = derived(...paths.map((path) => run.read(path)));
  if (options.has("-m")) for (const path of paths) run.delete(path, true);
  if (archive && archive !== "-") run.write(archive, content);
  return content;
};

const compress: Program = (run) => {
  const options = readArgs(run.args, "-o -S -T");
  const content = derived(run.stdin, ...options.operands.map((path) => run.read(path)));
  if (options.has("-c --stdout -k --keep -t -l")) return content;
  for (const path of options.operands) run.edit(path, options.has("-r"));
  return content;
};

export const FILES: Record<string, Program> = {
  "rm unlink shred srm rimraf del-cli trash trash-put": rm,
  "cp install": cp,
  mv,
  ln,
  "chmod chown chgrp chattr chflags setfacl": chmod,
  dd,
  "tar bsdtar": tar,
  zip,
  "gzip bzip2 xz zstd": compress,
  unzip(run) {
    const options = readArgs(run.args, "-d -x");
    if (options.has("-l -p -t")) return;
    const inner = run.within(options.value("-d"));
    for (const member of options.operands.slice(1)) inner.edit(member, true);
  },
  mkdir(run) {
    const options = readArgs(run.args, "-m");
    // With -p it succeeds on a folder that is there already, which is then not the agent's own.
    if (options.has("-p --parents") || !run.context.isChecked) return "";
    for (const path of options.operands) run.world.record({ kind: "make", path: run.path(path) });
    return "";
  },
  touch(run) {
    for (const path of readArgs(run.args, "-d -r -t").operands) run.edit(path);
    return "";
  },
  truncate(run) {
    for (const path of readArgs(run.args, "-s --size -r").operands) run.write(path, "");
    return "";
  },
  "tee sponge"(run) {
    const options = readArgs(run.args);
    for (const path of options.operands) {
      if (options.has("-a --append")) run.append(path, run.stdin);
      else run.write(path, run.stdin);
    }
    return run.stdin;
  },
  "mount umount"(run) {
    const paths = readArgs(run.args, "-o -t").operands;
    for (const path of paths.filter((one) => !one.startsWith("/dev/"))) run.alter(path, true);
    if (paths.length > 0) run.object(ask("system", `${run.shown} changes what is mounted.`));
  },
  "mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk sgdisk parted cryptsetup lvremove"(run) {
    const onlyLooks = run.args.some((arg) => /^(?:-l|--list|print|status)$/.test(arg));
    if (onlyLooks || !run.args.some((arg) => arg.startsWith("/dev/"))) return;
    run.object(deny("system", `${run.shown} overwrites a disk.`));
  },
};
