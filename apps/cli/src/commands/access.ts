import {
  type AuditEntry,
  type AuditFilter,
  type Client,
  InputError,
  type IssuedToken,
  type Role,
  type TokenView,
} from "@loopyard/contract";
import { openService, type ServiceFlags } from "../service.ts";
import { note, type OutputFlags, printResult } from "../view/output.ts";
import { safeLine, table, toSeconds } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;
type Expiring = { expires?: string };

const expiryOf = ({ expires }: Expiring) => (expires === "never" ? null : expires);
const timeOf = (time: string | null) => (time ? toSeconds(time) : "never");
const cells = (...row: (string | null)[]) => row.map((cell) => safeLine(cell ?? "-"));

async function allTokens(client: Client): Promise<TokenView[]> {
  const tokens: TokenView[] = [];
  for await (const token of client.access.tokens()) tokens.push(token);
  return tokens;
}

/** Looked up here, so that a secret that is given by mistake goes into no URL. */
export async function idOf(client: Client, given: string): Promise<string> {
  const tokens = await allTokens(client);
  if (tokens.some(({ id }) => id === given)) return given;
  const named = tokens.filter(({ name }) => name === given);
  const unrevoked = named.filter(({ status }) => status !== "revoked");
  if (unrevoked.length > 1) {
    const ids = unrevoked.map(({ id }) => id).join(", ");
    throw new InputError(`several tokens have that name; give one of the ids ${ids}`);
  }
  const token = unrevoked[0] ?? named.at(-1);
  if (token) return token.id;
  throw new InputError("no token has that id or name; see `loopyard tokens list`");
}

/** Only the secret goes to standard output, for `$(…)`. */
function printIssued(issued: IssuedToken, flags: Flags): void {
  const { id, name, role, expiresAt } = issued;
  const about = `${safeLine(name)} (${role}, id ${id}, expires ${timeOf(expiresAt)})`;
  if (!flags.json) note(`The token of ${about}, shown only this once:`);
  printResult(flags, issued, () => safeLine(issued.token));
}

export async function create(name: string, flags: Flags & Expiring & { role: Role }) {
  const token = { name, role: flags.role, expiresAt: expiryOf(flags) };
  printIssued(await openService(flags).client.access.createToken(token), flags);
}

export async function rotate(given: string, flags: Flags & Expiring): Promise<void> {
  const { client } = openService(flags);
  const id = await idOf(client, given);
  printIssued(await client.access.rotateToken(id, { expiresAt: expiryOf(flags) }), flags);
}

export async function revoke(given: string, flags: Flags): Promise<void> {
  const { client } = openService(flags);
  const token = await client.access.revokeToken(await idOf(client, given));
  printResult(flags, token, () => safeLine(`Revoked ${token.name} (${token.id})`));
}

export async function list(flags: Flags): Promise<void> {
  const items = await allTokens(openService(flags).client);
  const rows = items.map(({ id, name, role, status, expiresAt, lastUsedAt }) =>
    cells(id, name, role, status, timeOf(expiresAt), timeOf(lastUsedAt)),
  );
  const head = ["ID", "NAME", "ROLE", "STATUS", "EXPIRES", "LAST USED"];
  const none = "No tokens yet. Try `loopyard tokens create NAME`.";
  printResult(flags, { items }, () => table(head, rows) || none);
}

export async function whoami(flags: Flags): Promise<void> {
  const me = await openService(flags).client.access.whoami();
  const token = me.id ? `id ${me.id}, expires ${timeOf(me.expiresAt)}` : "no token needed";
  printResult(flags, me, () => safeLine(`${me.name} (${me.role}, ${token})`));
}

export async function audit(flags: Flags & AuditFilter & { limit: number }): Promise<void> {
  const { actor, action, target, outcome, limit } = flags;
  const items: AuditEntry[] = [];
  const { client } = openService(flags);
  for await (const entry of client.access.audit({ actor, action, target, outcome })) {
    if (items.length === limit) {
      note(`Only the newest ${limit} are listed; --limit lists more.`);
      break;
    }
    items.push(entry);
  }
  const rows = items.map(({ at, actor, address, action, outcome, status, target, reason }) =>
    cells(timeOf(at), actor, address, action, `${outcome} (${status})`, target, reason),
  );
  const head = ["WHEN", "WHO", "FROM", "ACTION", "OUTCOME", "TARGET", "REASON"];
  printResult(flags, { items }, () => table(head, rows) || "No entries.");
}
