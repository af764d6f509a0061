import type { SignatureV4Init } from "@smithy/signature-v4";
import type { Outgoing } from "../egress.ts";
import { countOf, fields } from "../json.ts";
import { baseOf, type Call, required, type Setup } from "./upstream.ts";

/** Bedrock takes the model and the streaming from the path, and the betas from the body. */
function translate(base: string, { route, name, headers, body }: Call): Outgoing {
  const { model: _model, stream, ...rest } = body;
  const { "anthropic-version": _version, "anthropic-beta": betas, ...others } = headers;
  const invocation = {
    ...rest,
    anthropic_version: "bedrock-2023-05-31",
    anthropic_beta: betas?.split(","),
  };
  const to = (action: string, sent: unknown) => ({
    url: `${base}/model/${encodeURIComponent(name).replaceAll("%3A", ":")}/${action}`,
    headers: others,
    body: JSON.stringify(sent),
  });
  if (!route.isCount) return to(stream ? "invoke-with-response-stream" : "invoke", invocation);
  // What is counted must be a valid invocation, whose limit is above its budget for thinking.
  const max_tokens = countOf(fields(body.thinking).budget_tokens) + 1024;
  const counted = Buffer.from(JSON.stringify({ max_tokens, ...invocation })).toString("base64");
  return to("count-tokens", { input: { invokeModel: { body: counted } } });
}

async function signed(
  account: Pick<SignatureV4Init, "region" | "credentials">,
  outgoing: Outgoing,
): Promise<Outgoing> {
  const { Sha256, SignatureV4 } = await import("../aws.ts");
  const signer = new SignatureV4({ ...account, service: "bedrock", sha256: Sha256 });
  const { protocol, host, hostname, pathname: path } = new URL(outgoing.url);
  const { body, headers } = outgoing;
  const request = { method: "POST", protocol, hostname, path, headers: { ...headers, host }, body };
  return { ...outgoing, headers: (await signer.sign(request)).headers };
}

/** Credentials come from variables alone: no profile is read, and no metadata service is asked. */
export const bedrock: Setup = (env) => {
  const key = required(env, "AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID");
  const region = required(env, "AWS_REGION", "AWS_DEFAULT_REGION").value;
  const usual = `https://bedrock-runtime.${region}.amazonaws.com`;
  const base = baseOf(env, "ANTHROPIC_BEDROCK_BASE_URL", usual);
  const upstream = { base, keyVariable: key.name };
  if (key.name === "AWS_BEARER_TOKEN_BEDROCK") {
    const authorization = `Bearer ${key.value}`;
    return {
      ...upstream,
      address: (call) => translate(base, { ...call, headers: { ...call.headers, authorization } }),
    };
  }
  const credentials = {
    accessKeyId: key.value,
    secretAccessKey: required(env, "AWS_SECRET_ACCESS_KEY").value,
    sessionToken: env.AWS_SESSION_TOKEN,
  };
  return { ...upstream, address: (call) => signed({ region, credentials }, translate(base, call)) };
};
