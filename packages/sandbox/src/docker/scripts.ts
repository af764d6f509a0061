// The shell programs that run inside a task's image. They need only the shell's own commands.
// They reach it as input or in variables: as arguments, `pkill -f` could match a word of theirs.
import { CONTAINER_LIMITS } from "../limits.ts";
import { quote } from "../shell.ts";

export const SHELL = "/bin/sh";
const SIGNALS = "HUP INT QUIT TERM USR1 USR2 ALRM";

/** As ::1 too, `localhost` would mean that first, and a server there would refuse 127.0.0.1. */
const HOSTS = "'127.0.0.1\\tlocalhost\\n::1\\tip6-localhost ip6-loopback\\n'";
export const NO_HOSTS = "no-hosts";

/**
 * Keeps a container running until its input closes, and then exits with 0. It names loopback where
 * the engine has not, and its greeting says whether it could.
 */
export const KEEPER = `{ trap '' ${SIGNALS}; greeting=ready
[ -s /etc/hosts ] || [ -p /etc/hosts ] || printf ${HOSTS} >/etc/hosts || greeting=${NO_HOSTS}
echo $greeting; while read -r line; do :; done; exit 0; }\n`;

/** Holds each command's own mark, which its descendants inherit. */
export const MARK_VARIABLE = "LOOPYARD_COMMAND";
export const WRAPPER_COMMAND = [SHELL, "-c", 'eval "$LY_W"'];
/** The digits of the number that follows a marker. */
export const NUMBER_DIGITS = 10;
/** No command starts with fewer processes than this to spare. */
const SPARE_PIDS = 64;

/** Added to the status by a wrapper that will take another command. */
export const STAYING = 1000;
/** Stands for a line break in a wrapper's orders. */
export const NEWLINE = "$ly_newline";

const MARK = `printf '%s%0${NUMBER_DIGITS}d' "$ly_marker"`;
/** Whatever a finished command leaves running descends from a child that the init has adopted. */
const ADOPTED = "/proc/1/task/1/children";

/**
 * A wrapper reads a marker from a line of its input. It prints that with its process id once the
 * script is sure to run, and on both streams with the exit status afterwards. Docker's own end of
 * stream comes seconds late if a child holds the output, and then breaks that child's pipe: so the
 * wrapper stays for as long as any child does.
 */
const wrapper = (parts: { start: string; orders: string; mayStay: string; end: string }) => `
${parts.start}
unset LY_W LY_S
trap : ${SIGNALS}
exec 3>&2 2>/dev/null
while :; do
  read -r ly_marker || exit
  for ly_at in /sys/fs/cgroup /sys/fs/cgroup/pids; do
    read -r ly_max <$ly_at/pids.max && read -r ly_used <$ly_at/pids.current &&
      [ "$ly_max" = ${CONTAINER_LIMITS.pids} ] && [ $((ly_max - ly_used)) -lt ${SPARE_PIDS} ] && exit
  done
  (
    ${MARK} $$
    ${parts.orders}
    cd "$1" || { rm -f "$1"; mkdir -p "$1"; chmod u+rwx "$1"; cd "$1" 2>&3; } || exit 126
    unset OLDPWD
    exec ${SHELL} -c "$2" 2>&3 3>&-
  )
  ly_status=$? ly_stays=0
  ${parts.mayStay} && ly_stays=${STAYING}
  ${MARK} $((ly_status + ly_stays)) && ${MARK} $ly_status >&3 || exit $ly_status
  [ $ly_stays != 0 ] || break
done
${parts.end}
ly_held() {
  for ly_at in /proc/[0-9]*; do
    [ $ly_at = /proc/$$ ] && continue
    [ $ly_at/fd/1 -ef /proc/$$/fd/1 ] || [ $ly_at/fd/2 -ef /proc/$$/fd/3 ] && return
  done
  return 1
}
while ly_held; do sleep 5 3>&- || [ $? -gt 128 ] || break; done
exit $ly_status`;

/** The variables with which `WRAPPER_COMMAND` runs one script. */
export function wrapperVariables(script: string, cwd: string, hasInput: boolean) {
  const start = `set -- ${quote(cwd)} "$LY_S"`;
  const end = hasInput ? "cat >/dev/null 3>&-" : "";
  return { LY_W: wrapper({ start, orders: "", mayStay: "false", end }), LY_S: script };
}

/**
 * The variables with which it reads a line of orders after each greeting. It takes a next command
 * only if the last left nothing running, so that its session and its output are each command's own.
 */
export const STAYING_VARIABLES = {
  LY_W: wrapper({
    start: `ly_newline='\n'
ly_adopted() { ly_now=; read -r ly_now <${ADOPTED}; [ "$ly_now" ]; } 2>/dev/null
ly_adopted; ly_first=$ly_now`,
    orders: 'IFS= read -r ly_orders || exit; eval "$ly_orders"; exec </dev/null',
    mayStay: 'ly_adopted && [ "$ly_now" = "$ly_first" ]',
    end: "",
  }),
};

/** Kills the processes in the leader's session or with the mark, and their descendants. */
export function killScript(leader: number, mark: string): string {
  // This text is in the killer's own environment. The quotes keep it from matching the mark.
  return `
exec 2>/dev/null
text() { text=; while IFS= read -r line || [ "$line" ]; do text="$text $line"; done <"$1"; }
kill -s STOP -- -${leader}
found=' '
grew=yes
while [ "$grew" ]; do
  grew=
  for at in /proc/[0-9]*; do
    pid=\${at#/proc/}
    case $found in *" $pid "*) continue ;; esac
    text $at/stat
    set -- \${text##*) }
    case "$4/$found" in
      ${leader}/* | */*" \${2:-none} "*) ;;
      *) text $at/environ; case $text in *${MARK_VARIABLE}="${mark}"*) ;; *) continue ;; esac ;;
    esac
    kill -s STOP $pid
    found="$found$pid "
    grew=yes
  done
done
kill -s KILL $found
for pid in $found; do
  while text /proc/$pid/stat; set -- \${text##*) }; [ "\${1:-Z}" != Z ]; do :; done
done
exit 0`;
}

export function printScript(...files: string[]): string {
  return `for file in ${files.map(quote).join(" ")}; do
  [ ! -r "$file" ] || while IFS= read -r line; do printf '%s\\n' "$line"; done <"$file"
done`;
}

/** Defines `real`, which succeeds if each argument is a folder and not a link to one. */
export const REAL_FOLDERS = `real() { for at; do [ -d "$at" ] && [ ! -L "$at" ] || return; done; }`;
