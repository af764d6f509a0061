import { type GrantView, InputError } from "@loopyard/contract";
import { looksLikePath, taskInFolder } from "../find-task.ts";
import { storedGrants } from "../grants.ts";
import { openService, type Service, type ServiceFlags } from "../service.ts";
import { pinned, uploadTask } from "../upload.ts";
import { type OutputFlags, printResult } from "../view/output.ts";
import { safeLine, table, toSeconds } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;

/** A path stands for the version in that folder. A bare word is an id, whatever folders there are. */
async function storedName(service: Service, word: string): Promise<string> {
  if (service.isBlank) throw new InputError(`${JSON.stringify(word)} is not stored`);
  if (!looksLikePath(word)) return word;
  return pinned((await taskInFolder(word)).view);
}

function printGrants(flags: Flags, items: GrantView[], heading: string, ifNone: string): void {
  const rows = items.map(({ task, version, grant, createdAt }) =>
    [task, version.slice(0, 12), grant, toSeconds(createdAt)].map((one) => safeLine(one)),
  );
  printResult(flags, { items }, () =>
    rows.length > 0 ? table(["TASK", "VERSION", heading, "SINCE"], rows) : ifNone,
  );
}

export async function add(word: string, grants: string[], flags: Flags): Promise<void> {
  const service = openService(flags);
  const posted = looksLikePath(word) && (await uploadTask(service.client, word));
  const to = posted ? pinned(posted) : await storedName(service, word);
  printGrants(flags, (await service.client.grants.add(to, grants)).items, "GRANTED", "");
}

export async function list(word: string | undefined, flags: Flags): Promise<void> {
  const service = openService(flags);
  const to = word && (await storedName(service, word));
  const items = service.isBlank ? [] : await storedGrants(service, to);
  printGrants(flags, items, "GRANTED", "Nothing is granted.");
}

export async function revoke(word: string, grants: string[], flags: Flags): Promise<void> {
  const service = openService(flags);
  const to = await storedName(service, word);
  const revoked: GrantView[][] = [];
  for (const grant of grants.length > 0 ? grants : [undefined]) {
    revoked.push((await service.client.grants.revoke(to, grant)).items);
  }
  printGrants(flags, revoked.flat(), "REVOKED", "There was no such grant to revoke.");
}
