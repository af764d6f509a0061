// Written here because the tar libraries take names as text, and a file's name is any bytes.
import { Readable } from "node:stream";
import { encodeName } from "../tree/names.ts";
import type { Addition, User } from "../tree/write.ts";

export type TarMember = Addition & { seconds?: number };

const BLOCK = 512;
const CHUNK_BYTES = 32 * 1024;
const TYPE_FLAGS = { file: "0", link: "2", hardLink: "1", dir: "5", fifo: "6", pax: "x" };

function header(type: keyof typeof TYPE_FLAGS, mode: number, size: number): Buffer {
  const block = Buffer.alloc(BLOCK);
  const octal = (value: number, at: number, digits: number) =>
    block.write(value.toString(8).padStart(digits, "0"), at);
  block.write(type, 0);
  octal(mode, 100, 7);
  octal(size, 124, 11);
  block.fill(" ", 148, 156);
  block.write(TYPE_FLAGS[type], 156);
  block.write("ustar\x0000", 257);
  const checksum = block.reduce((sum, byte) => sum + byte, 0);
  octal(checksum, 148, 7);
  return block;
}

/** "LENGTH key=value\n", where the length counts its own digits. */
function paxRecord([key, value]: [string, string | number]): Buffer {
  const rest = encodeName(` ${key}=${value}\n`);
  const digits = String(rest.length + String(rest.length).length).length;
  return Buffer.concat([Buffer.from(String(rest.length + digits)), rest]);
}

export const padding = (size: number) => Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);

export type TarType = keyof typeof TYPE_FLAGS;
export const TAR_END = Buffer.alloc(2 * BLOCK);

/** All that comes before a member's content. `fields` are named as in a pax header. */
export function headOf(type: TarType, mode: number, fields: Record<string, string | number>) {
  const records = Buffer.concat(Object.entries(fields).map(paxRecord));
  const pax = [header("pax", 0o644, records.length), records, padding(records.length)];
  return Buffer.concat([...pax, header(type, mode, 0)]);
}

async function* blocks(members: Iterable<TarMember>, user: User): AsyncGenerator<Uint8Array> {
  const now = Date.now() / 1000;
  for (const member of members) {
    const { mode, size } = member.type === "file" ? member : { mode: 0o755, size: 0 };
    const fields = {
      path: member.path,
      ...(member.type === "link" && { linkpath: member.target }),
      size,
      uid: user.uid,
      gid: user.gid,
      mtime: (member.seconds ?? now).toFixed(3),
    };
    yield headOf(member.type, mode & 0o777, fields);
    if (member.type === "file") yield* member.open();
    yield padding(size);
  }
  yield TAR_END;
}

/** Each chunk of a request costs both ends a system call, and a small file is three. */
async function* joined(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const held: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    bytes += chunk.length;
    if (bytes < CHUNK_BYTES) continue;
    yield Buffer.concat(held.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(held);
}

export function tarOf(members: Iterable<TarMember>, user: User = { uid: 0, gid: 0 }): Readable {
  return Readable.from(joined(blocks(members, user)), { objectMode: false });
}
