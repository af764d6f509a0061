import type { RunView, TrialView } from "./api.ts";
import type { Board } from "./board.ts";
import type { PipelineView } from "./pipeline.ts";
import type { SafetyReport } from "./safety-report.ts";
import type { RunGrid, SnapshotDiff, Timeline, TranscriptEntry, UnitTests } from "./viewer.ts";

/** The element of a report's page that holds its `Report`, as JSON. */
export const REPORT_ELEMENT_ID = "report";

/** Of the answer that carries a report: its `holdsHidden`, as `true` or `false`. */
export const HOLDS_HIDDEN_HEADER = "loopyard-holds-hidden";

/** As much of a trial's page as a report has room for. */
export interface ReportedTrial {
  timeline: Timeline;
  /** From entry 0 on. It may stop short of the timeline's `entries`. */
  transcript: TranscriptEntry[];
  /** Of a trial with the gate or the role pipeline. */
  pipeline?: PipelineView;
  /** By `testsKey`. */
  tests: Record<string, UnitTests>;
  /** By `diffKey`. */
  diffs: Record<string, SnapshotDiff>;
}

export const testsKey = (checkpoint: number, unit: string) => `${checkpoint} ${unit}`;
export const diffKey = (from: number, to: number) => `${from} ${to}`;

/** All that the one-file report of a run shows. */
export interface Report {
  loopyard: string;
  writtenAt: string;
  /** Without its trials. */
  run: RunView;
  /** Whole, in one page. */
  grid: RunGrid;
  /** Of this run's trials alone. */
  boards: Board[];
  safety: SafetyReport;
  /** By id: those that the grid names. */
  trials: Record<string, TrialView>;
  /** By id, for as many trials as there is room. */
  details: Record<string, ReportedTrial>;
  /** It holds what only the tasks' authors and admins may see. */
  holdsHidden: boolean;
}
