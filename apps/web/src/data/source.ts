import type { Client, PipelineView, TaskView, TrialView } from "@loopyard/contract";
import { createContext, use } from "react";

/** Where a trial's page gets its data: from the API, or from inside a saved report. */
export interface TrialSource
  extends Pick<Client["viewer"], "timeline" | "transcript" | "tests" | "diff"> {
  trial(id: string): Promise<TrialView>;
  pipeline(id: string): Promise<PipelineView>;
  /** A report has neither blobs nor pages for tasks. */
  blobUrl?(trial: string, hash: string): string;
  patchUrl?(trial: string): string;
  taskPath?(trial: TrialView): string;
  task?(reference: string): Promise<TaskView>;
}

export const SourceContext = createContext<TrialSource | undefined>(undefined);

export function useSource(): TrialSource {
  const source = use(SourceContext);
  if (!source) throw new Error("a trial's page needs a source");
  return source;
}

/** A report has no room for what was asked for. */
export class LeftOut extends Error {}
