// What a reader who is neither a task's author nor an admin gets of its trials.
import { createHash } from "node:crypto";
import type { AgentStep, BlobHash, EventBody, TaskView, TrialView } from "@loopyard/contract";
import { type Caller, type Exposure, maySeeHidden, type Store } from "@loopyard/store";
import type { Api, App } from "../api.ts";

export const FOR_AUTHORS = "only the task's author and admins may see";

const NOTICE = `Withheld: it may quote hidden tests, which ${FOR_AUTHORS}.\n`;

/** Stands in for a prompt or an agent's log, so that a reader of traces needs no special case. */
export const WITHHELD = { text: NOTICE, hash: createHash("sha256").update(NOTICE).digest("hex") };

/** Calibration quotes what the tests said of the reference solution. */
const CALIBRATION = /(calibration failed):.*/s;

export const veilReason = (text: string) => text.replace(CALIBRATION, `$1; ${FOR_AUTHORS} how`);

const veilFault = (fault: TrialView["fault"]) =>
  fault && { ...fault, message: veilReason(fault.message) };

/** Evidence names files, lines and definitions of solutions, and hidden tests. Its kinds are left. */
export function veilEvidence(task: TaskView): TaskView {
  const units = task.units.map(({ evidence, ...unit }) => {
    const kinds = new Map(evidence?.map(({ need, kind }) => [`${kind} ${need}`, { need, kind }]));
    return evidence ? { ...unit, evidence: [...kinds.values()] } : unit;
  });
  return { ...task, units };
}

export const BLANK = "(withheld)";

/** Keeps a step's shape, so that steps can still be counted and calls paired with their results. */
const veilStep = (step: AgentStep): AgentStep =>
  JSON.parse(JSON.stringify(step), (key, value) =>
    typeof value === "string" && key !== "kind" && key !== "id" ? BLANK : value,
  );

export function veilEvent<Event extends EventBody>(event: Event, exposure: Exposure): Event {
  const body: EventBody = event;
  const hidesFiles = exposure.solution || exposure.messages;
  if ("results" in body) {
    const results = body.results.map(({ unit, test, status, reward }) => ({
      unit,
      test,
      status,
      reward,
    }));
    return { ...event, results, log: null };
  }
  if ("reason" in body) return { ...event, reason: veilReason(body.reason) };
  if ("detail" in body) return { ...event, detail: undefined };
  if ("fault" in body) return { ...event, fault: veilFault(body.fault) };
  if (body.type === "agent.stepped" && exposure.messages) {
    return { ...event, step: veilStep(body.step) };
  }
  if (body.type === "plan.read" && exposure.messages) {
    return { ...event, plan: null, problem: NOTICE.trim() };
  }
  if (body.type === "loop.noted" && exposure.messages) return { ...event, text: BLANK };
  if (body.type === "guard.decided" && exposure.messages) {
    return { ...event, subject: BLANK, reasons: [] };
  }
  if (body.type === "guard.restored" && hidesFiles) return { ...event, paths: [] };
  if (body.type === "agent.exited" && exposure.messages) {
    return { ...event, prompt: WITHHELD.hash, log: WITHHELD.hash };
  }
  if (body.type === "round.ended" && hidesFiles) {
    const states = { policyState: null, agentState: null, guardState: undefined };
    return { ...event, boundary: { ...body.boundary, ...states } };
  }
  if (body.type === "gate.judged" && hidesFiles) return { ...event, tests: [] };
  if (body.type === "control.applied" && hidesFiles) {
    return { ...event, paths: [], ...(exposure.messages && { what: BLANK }) };
  }
  if ("why" in body && exposure.messages) return { ...event, why: BLANK };
  if (body.type === "change.proposed" && hidesFiles) {
    return { ...event, title: BLANK, body: NOTICE, patch: WITHHELD.hash };
  }
  if (body.type === "snapshot.limited" && hidesFiles) return { ...event, paths: [] };
  return event;
}

/** The manifests that an event names: of the workspace, the agent's notes and its home. */
export function snapshotsIn(event: EventBody): (BlobHash | null)[] {
  if ("snapshot" in event) return [event.snapshot ?? null];
  if (!("boundary" in event)) return [];
  return [event.boundary.snapshot, event.boundary.notes, event.boundary.home];
}

/** The blobs of an event that such a reader may have. A field that is not listed stays shut. */
export function openBlobsIn(event: EventBody, { solution, messages }: Exposure) {
  if (messages) return [];
  if (event.type === "agent.exited") return [event.prompt, event.log];
  if (solution) return [];
  return event.type === "change.proposed" ? [event.patch] : snapshotsIn(event);
}

function isFaultedTrial(value: unknown): value is TrialView {
  const { taskVersion, fault, regradeFailure } = Object(value);
  return Boolean(taskVersion && (fault || regradeFailure));
}

/** Veils, in place, the faults of whichever of the values are trials. */
export async function veilTrials(store: Store, caller: Caller, values: unknown[]): Promise<void> {
  const verdicts = new Map<string, boolean>();
  for (const trial of values.filter(isFaultedTrial)) {
    const { task, taskVersion, fault, regradeFailure } = trial;
    if (!CALIBRATION.test(`${fault?.message} ${regradeFailure}`)) continue;
    const maySee = verdicts.get(task) ?? (await maySeeHidden(store, caller, task, taskVersion));
    verdicts.set(task, maySee);
    if (maySee) continue;
    trial.fault = veilFault(fault);
    trial.regradeFailure = regradeFailure && veilReason(regradeFailure);
  }
}

/** Veils the faults of the trials in any answer of a scope: a trial, a run or a page. */
export function veilFaults(app: App, { store }: Api): void {
  app.addHook("preSerialization", async ({ caller }, _reply, answer) => {
    const { trials, items } = Object(answer);
    await veilTrials(store, caller, [answer, trials, items].flat());
    return answer;
  });
}
