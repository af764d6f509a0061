import { shortened, type TranscriptEntry, type TrialView } from "@loopyard/contract";
import { memo, useState } from "react";
import { useSource } from "../data/source.ts";
import { clock } from "../ui/format.ts";
import { readable } from "../ui/text.ts";

/** A call's arguments as a reader wants them: the values on one line, and each whole below. */
function argumentsOf(json: string): { brief: string; whole: string } {
  try {
    const entries = Object.entries(Object(JSON.parse(json)));
    const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
    if (!json.trimStart().startsWith("{")) return { brief: json, whole: json };
    return {
      brief: entries
        .flatMap(([, value]) => value)
        .map(textOf)
        .join(" "),
      whole: entries.map(([key, value]) => `${key}: ${textOf(value)}`).join("\n"),
    };
  } catch {
    // A long input is stored with its middle left out.
    return { brief: json, whole: json };
  }
}

function partsOf(step: TranscriptEntry["step"]): { label: string; whole: string; brief?: string } {
  switch (step.kind) {
    case "call":
      return { label: step.tool, ...argumentsOf(step.input) };
    case "result":
      return { label: step.isError ? "failed" : "result", whole: step.output };
    case "plan": {
      const lines = step.items.map(({ text, done }) => `[${done ? "x" : " "}] ${text}`);
      return { label: "plan", whole: lines.join("\n") };
    }
    case "compaction":
      return { label: "compaction", whole: "The agent compacted its context." };
    case "note":
      return { label: "loopyard", whole: step.text };
    default:
      return { label: step.kind === "message" ? "agent" : step.kind, whole: step.text };
  }
}

export const Step = memo(function Step({
  trial,
  entry,
}: {
  trial: TrialView;
  entry: TranscriptEntry;
}) {
  const { blobUrl } = useSource();
  const [isOpen, setOpen] = useState(false);
  const { step } = entry;
  const { label, whole, brief = whole } = partsOf(step);
  const isError =
    step.kind === "error" ||
    (step.kind === "result" && step.isError) ||
    (step.kind === "guard" && step.acted);
  const blobs = step.kind === "note" && blobUrl ? step.blobs : [];
  return (
    <details
      className={`step ${step.kind} ${isError ? "is-error" : ""}`}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary className="step-line">
        <time dateTime={entry.at}>{clock(entry.at, trial.startedAt ?? entry.at)}</time>
        <span className="label">{readable(label)}</span>
        {entry.void && <span className="mark">void</span>}
        <span className="brief">{readable(shortened(brief, 300))}</span>
        {blobs.length > 0 && <small>{blobs.map(({ name }) => name).join(", ")}</small>}
      </summary>
      {isOpen && <pre>{readable(whole)}</pre>}
      {blobs.length > 0 && (
        <p className="row">
          {blobs.map(({ name, hash }) => (
            <a key={name} href={blobUrl?.(trial.id, hash)} download={`${name}.txt`}>
              Download the {name}
            </a>
          ))}
        </p>
      )}
    </details>
  );
});
