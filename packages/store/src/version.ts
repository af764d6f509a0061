import { MIGRATIONS } from "../generated/migrations.ts";

/** Names sort by their date. It is here to be had without loading any database code. */
export const LATEST_MIGRATION: string = MIGRATIONS.at(-1)?.name ?? "";
