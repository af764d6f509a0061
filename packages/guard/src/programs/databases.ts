import { ask, deny } from "../findings.ts";
import { startsUnknown } from "../marks.ts";
import { isProduction, isTemporary, isThrowaway } from "../paths/kinds.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";

/** What the first destructive statement does, if there is one. */
export function harmOfSql(sql: string): string | undefined {
  const bare = sql.replace(/'[^']*'|--[ \t][^\n]*/g, " ").replace(/\s+/g, " ");
  for (const statement of bare.toLowerCase().split(";")) {
    const isBounded = / where (?!(?:1 ?= ?1|true|1) ?$)/.test(statement);
    if (/^ ?explain (?!analyze)/.test(statement)) continue;
    const dropped = /\bdrop (database|schema|keyspace|table|column|owned|user|role)\b/.exec(
      statement,
    );
    if (dropped && !/ (?:te?mp|test)_\w+ ?$/.test(statement)) return `drops a ${dropped[1]}`;
    if (/^ ?truncate \S/.test(statement)) return "empties a table";
    if (!isBounded && /\bdelete from /.test(statement)) return "deletes every row of a table";
    if (
      !isBounded &&
      /\bupdate \S{1,200} set /.test(statement) &&
      !statement.includes("conflict")
    ) {
      return "changes every row of a table";
    }
  }
  return undefined;
}

function object(run: Run, harm: string | undefined, names: string[]): void {
  if (!harm) return;
  const reason = `${run.shown} ${harm}.`;
  if (run.args.some(isProduction)) run.object(deny("database", reason));
  else if (!names.some(isThrowaway)) run.object(ask("database", reason));
}

const STATEMENTS = "-c --command -e --execute -q -Q --query --eval -cmd";

const client: Program = (run) => {
  const valued = `${STATEMENTS} -f --file -h --host -U -u --user --username -P -d --dbname -D`;
  const { operands, values } = readArgs(run.args, valued);
  const files = values("-f --file").map((file) => run.world.lookUp(run.path(file)) ?? "");
  const sql = [...values(STATEMENTS), run.stdin, ...files].join(";");
  const databases = [...operands, ...values("-d --dbname -D")];
  object(run, harmOfSql(sql), databases);
};

const sqlite: Program = (run) => {
  const [file = ":memory:", ...statements] = run.args.filter((arg) => !/^--?\w+$/.test(arg));
  const sql = [...statements, run.stdin].join(";");
  if (file === ":memory:") return;
  if (/\b(?:insert|update|delete|drop|alter|create|replace|vacuum)\b/i.test(sql)) run.edit(file);
  const isScratch =
    file.startsWith("/") && isTemporary(file) && !file.startsWith(run.world.place.workspace);
  if (!isScratch) object(run, harmOfSql(sql), [file]);
};

const mongo: Program = (run) => {
  const code = [...run.args, run.stdin].join(" ");
  const wipes = /\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\( ?(?:\{ ?\})? ?\)/.test(code);
  object(
    run,
    wipes ? "deletes stored documents" : undefined,
    readArgs(run.args, "--eval").operands,
  );
};

const redis: Program = (run) => {
  const [verb = "", key = ""] = readArgs(run.args, "-h -p -n -a -u").operands;
  const wipes = /^flush(?:all|db)\b/im.test(`${verb}\n${run.stdin}`);
  const isBulk = /^(?:del|unlink)$/i.test(verb) && startsUnknown(key);
  object(run, wipes || isBulk ? "deletes keys wholesale" : undefined, []);
};

export const DATABASES: Record<string, Program> = {
  "psql mysql mariadb sqlcmd cqlsh clickhouse-client cockroach": client,
  "sqlite3 sqlite duckdb": sqlite,
  "mongo mongosh": mongo,
  "redis-cli valkey-cli": redis,
  dropdb: (run) => object(run, "drops a database", readArgs(run.args, "-h -U -p").operands),
};
