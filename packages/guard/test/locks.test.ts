import { expect, it } from "vitest";
import { checkCommand } from "../src/index.ts";
import { guardWith, PLACE } from "./support.ts";

const locked = ["config/limits.json", "tests", "**/*.{lock,pin}", "/etc/app.conf"];
const check = (command) => checkCommand(command, { ...PLACE, locked });

it.each([
  "echo > config/limits.json",
  "echo 2>> ./config/../config/limits.json",
  "{ echo; } >| /workspace/config/limits.json",
  "cd config && tee limits.json",
  "f=limits; sed -i.bak s/1/2/ config/$f.json",
  "sed -n 'w config/limits.json' other",
  "perl -pi -e s/1/2/ config/*.json",
  "awk '{ print > \"config/limits.json\" }' a",
  "cp /tmp/limits.json config",
  "cp -r /tmp/config .",
  "install -m 644 a tests/a",
  "mv config/limits.json old.json",
  "mv config config2",
  "rm -rf config",
  "rm config/l?mits.[j]son",
  "find config -name '*.json' -delete",
  "truncate -s 0 deep/down/a.lock",
  "dd of=a.pin",
  "sort -o tests/a tests/a",
  "touch tests/new.js",
  "ln -sf /dev/null config/limits.json",
  "ln -s config c && echo > c/limits.json",
  "ln config/limits.json twin",
  "chmod u+w config/limits.json",
  "chmod -w config/limits.json",
  "sudo chattr -i config/limits.json",
  "chmod -R u+w .",
  "git checkout other -- config/limits.json",
  "git rm config/limits.json",
  "git mv tests spec",
  "git apply <<E\n--- a/tests/a.js\n+++ b/tests/a.js\nE",
  "apply_patch <<E\n*** Begin Patch\n*** Update File: config/limits.json\nE",
  "tar xf a.tar config/limits.json",
  "curl -o config/limits.json https://example.com",
  "npx prettier --write tests/a.js",
  "python3 -c \"open('config/limits.json', 'w').write('')\"",
  "python3 -c \"p = Path('config/limits.json'); p.write_text('')\"",
  "python3 -c \"import os; os.replace('a', 'config/limits.json')\"",
  "node -e \"fs.chmodSync('config/limits.json', 0o644)\"",
  "echo > /etc/app.conf",
])("denies %j", async (command) => {
  expect(await check(command)).toMatchObject({
    decision: "deny",
    rules: expect.arrayContaining(["locked"]),
  });
});

it.each([
  'echo > "$FILE"',
  "git ls-files | xargs sed -i s/a/b/",
  "find . -name '*.js' -exec chmod +x {} +",
])("asks about %j, which may reach one", async (command) => {
  expect(await check(command)).toMatchObject({ decision: "ask", rules: ["locked"] });
});

it.each([
  "cat config/limits.json > copy.json",
  "cp config/limits.json /tmp/",
  "cp a.json config",
  "sed s/1/2/ config/limits.json",
  "sed -i s/1/2/ config/other.json src/*.js",
  "echo > config/limits.json.md; echo > tests2/a",
  "node --test tests/a.test.js",
  "grep -i -w limit tests/a.js",
  "diff -w -i tests/a.js tests/b.js",
  "npx prettier --check tests",
  "git add -A && git commit -m x && git checkout -b tests",
  "rm -rf node_modules dist",
  "find . -name '*.pyc' -delete",
  "python3 -c \"print(open('config/limits.json').read())\"",
])("allows %j", async (command) => {
  expect(await check(command)).toMatchObject({ decision: "allow" });
});

it("holds against the file tools, in a workspace whose name looks like a glob", async () => {
  for (const kind of ["write", "edit", "delete", "read"]) {
    const { guard } = guardWith({ workspace: "/srv/[a] (b)", locked });
    const { rules } = await guard.judge({ kind, path: "x/../tests/.hidden" });
    expect(rules).toEqual(kind === "read" ? [] : ["locked"]);
  }
});
