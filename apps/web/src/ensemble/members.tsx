import type { Ensemble, Vote } from "@loopyard/contract";
import { Link } from "react-router";
import { runPath, trialPath } from "../data/paths.ts";
import { Notice } from "../ui/Async.tsx";
import { shortId } from "../ui/format.ts";
import { visible } from "../ui/text.ts";

type OfTrials = Pick<Ensemble | Vote, "members" | "leftOut">;

const MAX_LEFT_OUT = 20;

export const marksOf = ({ members }: OfTrials) => [
  ...new Set(members.flatMap(({ marks }) => marks)),
];

export function linksTo({ members }: OfTrials) {
  const ids = new Map(members.map(({ name, id }) => [name, id]));
  return (name: string) => <Link to={trialPath(ids.get(name) ?? "")}>{visible(name)}</Link>;
}

export function Above({ members }: OfTrials) {
  const [run, other] = new Set(members.map((member) => member.run));
  return run && !other ? (
    <Link to={runPath(run)}>Run {shortId(run)}</Link>
  ) : (
    <Link to="/runs">Runs</Link>
  );
}

export function Notes({ notes, leftOut }: { notes: string[]; leftOut: OfTrials["leftOut"] }) {
  const more = leftOut.length - MAX_LEFT_OUT;
  const lines = [
    ...notes,
    ...leftOut.slice(0, MAX_LEFT_OUT).map(({ name, reason }) => `Left out: ${name}, as ${reason}.`),
    ...(more > 0 ? [`And ${more} more.`] : []),
  ];
  return lines.length > 0 && <Notice tone="info">{visible(lines.join("\n"))}</Notice>;
}
