// Import this only where Bedrock is called: it is slow to load, and most processes never need it.
export { Sha256 } from "@smithy/core/checksum";
export { EventStreamCodec, getChunkedStream } from "@smithy/core/event-streams";
export { SignatureV4 } from "@smithy/signature-v4";
