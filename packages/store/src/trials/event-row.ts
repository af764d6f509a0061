import type { TraceEvent } from "@loopyard/contract";

export interface EventRow {
  seq: number;
  at: Date;
  version: number;
  body: string;
}

export function eventOf({ seq, at, version, body }: EventRow): TraceEvent {
  return { seq, at: at.toISOString(), version, ...JSON.parse(body) };
}
