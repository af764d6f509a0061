// A company's certificate authorities, for the steps of an image's preparation that have network.
import { readFile } from "node:fs/promises";
import { rootCertificates } from "node:tls";
import { Fault, type FileEntry, messageOf, plainFile } from "@loopyard/contract";
import type { Engine } from "./engine.ts";
import { OWN_FOLDER } from "./layout.ts";

export const TRUST_FOLDER = `${OWN_FOLDER}/trust`;
const BUNDLE = `${TRUST_FOLDER}/ca.pem`;

export const TRUST_VARIABLES: Record<string, string> = {
  SSL_CERT_FILE: BUNDLE,
  NODE_EXTRA_CA_CERTS: BUNDLE,
  REQUESTS_CA_BUNDLE: BUNDLE,
  PIP_CERT: BUNDLE,
  CURL_CA_BUNDLE: BUNDLE,
  GIT_SSL_CAINFO: BUNDLE,
  CARGO_HTTP_CAINFO: BUNDLE,
  APT_CONFIG: `${TRUST_FOLDER}/apt.conf`,
};

/** The certificates in a PEM file. Nothing else is taken from it, since a key may lie there too. */
export async function readCertificates(file: string): Promise<string[]> {
  const problem = (why: string) => new Fault("infrastructure", `LOOPYARD_CA_FILE: ${why}`);
  const text = await readFile(file, "utf8").catch((error) => {
    throw problem(messageOf(error));
  });
  const pattern = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
  const certificates = text.replaceAll("\r", "").match(pattern);
  if (!certificates) throw problem(`${file} holds no PEM certificate`);
  return certificates;
}

/** What goes into `TRUST_FOLDER`. Undefined when no authority is set. */
export async function trustFiles({ env }: Engine): Promise<FileEntry[] | undefined> {
  if (!env.LOOPYARD_CA_FILE) return undefined;
  // Most of the variables replace a program's own list, so the public authorities go in too.
  const certificates = [...(await readCertificates(env.LOOPYARD_CA_FILE)), ...rootCertificates];
  return [
    plainFile("apt.conf", `Acquire::https::CAInfo "${BUNDLE}";\n`),
    plainFile("ca.pem", `${certificates.join("\n")}\n`),
  ];
}

/** The context of an image that holds nothing but `files`, for builds to copy them from. */
export function trustContext(files: FileEntry[]): FileEntry[] {
  const names = files.map(({ path }) => path).join(" ");
  return [plainFile("Dockerfile", `FROM scratch\nCOPY ${names} ${TRUST_FOLDER}/\n`), ...files];
}
