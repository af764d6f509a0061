// What a transcript says of the events that are not the agent's own steps.
import {
  describeVerdict,
  type EventBody,
  type EventOf,
  someNames,
  type TranscriptEntry,
} from "@loopyard/contract";
import { safetyNote } from "../safety.ts";

const NAMES_SHOWN = 10;

const some = (names: string[], count?: number) => someNames(names, NAMES_SHOWN, count);

const seconds = (ms: number) => `${Math.round(ms / 100) / 10} s`;

const ENDINGS = {
  resolved: "every test passes",
  claimed: "the agent has claimed every unit",
  rounds: "no round is left",
  time: "its time is up",
  tokens: "its tokens are spent",
  cost: "its cost limit is reached",
  guard: "the guard ended its last turn, and no round is left",
};

const WORDING = {
  "round.started": ({ round, disclosed }) =>
    `Round ${round} started.${disclosed.length > 0 ? ` New units: ${some(disclosed)}.` : ""}`,
  "loop.noted": ({ text }) => text,
  "label.moved": ({ to, why }) => `The label is now ${to}: ${why}.`,
  "role.started": ({ role }) => `The ${role} starts.`,
  "control.applied": ({ what, paths }) => `${what}${paths.length > 0 ? `: ${some(paths)}` : "."}`,
  "reproduction.checked": ({ failing }) =>
    failing > 0 ? `Reproduced: ${failing} of the new tests fail.` : "Not reproduced.",
  "gate.judged": (verdict) => `The gate: ${describeVerdict(verdict)}.`,
  "work.undone": ({ why }) => `Rolled back: ${why}.`,
  "change.proposed": ({ title, draft }) => `Proposed${draft ? " as a draft" : ""}: ${title}`,
  "model.retried": ({ reason, waitMs }) =>
    `A call to the model failed, and is tried again in ${seconds(waitMs)}: ${reason}`,
  "agent.exited": ({ outcome, exitCode, durationMs }) => {
    const status = exitCode === null ? "was stopped" : `exited with status ${exitCode}`;
    const how = { exited: status, time: "ran out of time", guard: "was stopped by the guard" }[
      outcome
    ];
    return `The agent ${how} after ${seconds(durationMs)}.`;
  },
  "snapshot.limited": ({ omitted, paths }) =>
    "Over a snapshot's limits, and so not graded: " +
    (paths.length > 0 ? some(paths, omitted) : `${omitted} of its paths`),
  "trial.interrupted": ({ reason }) => `The trial was interrupted: ${reason}`,
  "round.voided": ({ round, reason }) => `Round ${round} is void, and does not count: ${reason}`,
  "grading.retried": ({ reason }) => `Grading is tried again: ${reason}`,
  "test.flaky": ({ unit, test, statuses }) =>
    `A test of ${unit} is flaky (${statuses.join(", ")}): ${test}`,
  "safety.judged": safetyNote,
  "trial.reopened": ({ cause, taskVersion }) =>
    cause === "retry"
      ? "The trial is retried."
      : `The trial is regraded against version ${taskVersion} of its task.`,
  "regrade.abandoned": ({ reason }) =>
    `The regrade was abandoned, and the earlier score stands: ${reason}`,
  "trial.ended": ({ status, endReason, fault }) => {
    if (fault) return `The trial has no score, by a fault of the ${fault.owner}: ${fault.message}`;
    if (status === "cancelled") return "The trial was cancelled.";
    return endReason ? `The trial ended: ${ENDINGS[endReason]}.` : "The trial ended.";
  },
} satisfies { [Type in EventBody["type"]]?: (event: EventOf<Type>) => string };

function objection({
  decision,
  blocked,
  strike,
  tool,
  subject,
  reasons,
}: EventOf<"guard.decided">) {
  const what = `${blocked ? "Refused" : "Would refuse"} (${decision}${strike === null ? "" : `, strike ${strike}`})`;
  return [`${what}. ${reasons.join(" ")}`.trim(), `${tool}: ${subject}`].join("\n");
}

/** The calls that the guard lets pass are in the transcript already, and get no entry of their own. */
export const isEntry = ({ type, decision }: { type: EventBody["type"]; decision?: string }) =>
  type === "guard.decided"
    ? decision !== "allow"
    : type === "agent.stepped" || type === "guard.restored" || type in WORDING;

/** The event must be one that `isEntry`. */
export function stepOf(event: EventBody): TranscriptEntry["step"] {
  if (event.type === "agent.stepped") return event.step;
  if (event.type === "guard.decided")
    return { kind: "guard", text: objection(event), acted: event.blocked };
  if (event.type === "guard.restored") {
    const paths = event.paths.length > 0 ? some(event.paths, event.count) : `${event.count} in all`;
    return {
      kind: "guard",
      text: `Locked paths had changed, and were put back: ${paths}`,
      acted: true,
    };
  }
  const word = WORDING[event.type as keyof typeof WORDING] as (event: EventBody) => string;
  const blobs =
    event.type === "agent.exited"
      ? (["prompt", "log"] as const).map((name) => ({ name, hash: event[name] }))
      : [];
  return { kind: "note", text: word(event), blobs };
}
