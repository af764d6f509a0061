export { BlobDamaged, BlobMissing, type Blobs, blobsOf } from "./blobs.ts";
export { openFolderBlobs } from "./folder-blobs.ts";
export * from "./open-blobs.ts";
export { keyOf as blobKeyOf } from "./shelf.ts";
