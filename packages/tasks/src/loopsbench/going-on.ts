// A script that stops at its first failure says nothing of the tests after it.
import type { FileEntry } from "@loopyard/contract";
import { type Files, scriptFile } from "../files.ts";
import { childOf, parentOf } from "../tree/paths.ts";

/**
 * Has pytest run every test and exit with 0. The hook is one that a task's own conftest.py is
 * unlikely to define. A pytest that a test starts finds the lock taken, and keeps its exit status.
 */
const HOOK = `

def pytest_plugin_registered(plugin, manager):
    import os
    lock = "/tmp/loopyard-going-on"
    try:
        os.mkdir(lock)
    except OSError:
        return

    class GoingOn(object):
        def pytest_sessionstart(self, session):
            session.config.option.maxfail = 0
            session.config.option.continue_on_collection_errors = True

        def pytest_sessionfinish(self, session):
            session.exitstatus = 0

        def pytest_unconfigure(self):
            os.rmdir(lock)

    manager.register(GoingOn())
`;

/** False for one plain run of pytest, which goes through all its tests anyway. */
export function mayStopEarly(script: string): boolean {
  const code = script.replace(/(^|\s)#.*/gm, "").replaceAll("\\\n", " ");
  const runs = code
    .split("\n")
    .filter((line) => /\bpytest\b/.test(line) && !/\binstall\b/.test(line));
  const isRepeated = /^[ \t]*(for|while)\s|\(\)\s*\{|\bxargs\b/m.test(code);
  return runs.length !== 1 || isRepeated || /\s-[a-z]*x|--exitfirst|--maxfail/.test(runs.join(""));
}

/** The tests, with the hook in each folder that pytest may be started on. */
export async function goingOn(files: Files, folder: string): Promise<FileEntry[]> {
  const tests = files.under(folder);
  const modules = tests.filter(({ path }) => /(^|\/)test_[^/]*\.py$/.test(path));
  const hooked = new Map<string, FileEntry>();
  for (const path of new Set(modules.map(({ path }) => childOf(parentOf(path), "conftest.py")))) {
    const own = files.has(`${folder}/${path}`) ? await files.script(`${folder}/${path}`) : "";
    hooked.set(path, scriptFile(path, own + HOOK));
  }
  return [...tests.filter(({ path }) => !hooked.has(path)), ...hooked.values()];
}
