// Which trials make one entry, and which boards they are on.
import { type Condition, type Entry, type Protocol, partsOfLoop } from "@loopyard/contract";
import { byText, distinct, groupBy, keyOf } from "./keys.ts";
import type { BoardTask, Cell } from "./scope.ts";
import type { Setup } from "./setup.ts";

type Terms = Setup["protocol"];

/** One entry's tallies under one protocol. */
export interface Entrant {
  key: string;
  protocol: Protocol;
  apart: Setup["apart"];
  cells: Cell[];
}

/** What the terms come to on one task. */
const termsOn = ({ defaults }: BoardTask, { name, feedback, disclosure, limits }: Terms) =>
  `${feedback} ${disclosure ?? defaults?.disclosure} ${limits.timeMs ?? defaults?.timeMs} ` +
  `${limits.tokens} ${limits.costUsd} ${name}`;

/** To ask for what each of the tasks has anyway is to ask for nothing. */
function protocolOf(asked: Terms, cells: Cell[]): Protocol {
  const unlessOwn = <Value>(key: "disclosure" | "timeMs", value: Value) =>
    cells.every(({ task }) => task.defaults?.[key] === value) ? null : value;
  const terms = {
    ...(asked.name && { name: asked.name }),
    feedback: asked.feedback,
    disclosure: unlessOwn("disclosure", asked.disclosure),
    limits: { ...asked.limits, timeMs: unlessOwn("timeMs", asked.limits.timeMs) },
  };
  return { key: keyOf(terms, 8), ...terms };
}

/** These give the same prompt in round 1. */
const ALIKE_AT_FIRST = ["continuation", "goal"];

/** The loop, less what cannot matter. Under `staged`, `rounds: 1` is no limit of one round. */
function loopOf({ loop, protocol }: Setup, cells: Cell[]): unknown {
  const { policy, rounds, stop } = loop;
  if (policy === "single") return policy;
  const isOneRound =
    rounds === 1 &&
    cells.every(({ task }) => (protocol.disclosure ?? task.defaults?.disclosure) === "all");
  if (!isOneRound) return [policy, rounds, stop];
  return ALIKE_AT_FIRST.includes(policy) ? "single" : [policy, rounds];
}

interface Part {
  setup: Setup;
  cells: Cell[];
  protocol: Protocol;
  /** The entry, as far as its run's spec says. */
  asked: string;
  /** What only a worker can say of it. */
  found: string;
}

/** Nothing for an entry without them, whose key they therefore leave alone. */
const digestsOf = (conditions: Setup["conditions"]) =>
  conditions ? [conditions.context?.digest, conditions.environment?.digest] : [];

function partsOf(all: Cell[]): Part[] {
  const bySetup = new Map<Setup, Cell[]>();
  for (const cell of all) if (!bySetup.get(cell.setup)?.push(cell)) bySetup.set(cell.setup, [cell]);
  // Setups that differ in nothing but a name or a circumstance are judged together.
  const alike = groupBy(bySetup, ([{ agent, options, circumstances, ...rest }]) =>
    JSON.stringify([rest, circumstances === null]),
  );
  return [...alike.values()].map((group) => {
    const [[setup]] = group;
    const cells = group.flatMap(([, own]) => own);
    const { kind, version, model, reach, apart, policyVersion, conditions } = setup;
    const known = apart.filter((mark) => mark !== "unisolated");
    const [played, switchedOn] = [loopOf(setup, cells), partsOfLoop(setup.loop)];
    const loop = Object.keys(switchedOn).length > 0 ? [played, switchedOn] : played;
    return {
      setup,
      cells,
      protocol: protocolOf(setup.protocol, cells),
      asked: JSON.stringify([kind, version, model, loop, reach, known, ...digestsOf(conditions)]),
      found: JSON.stringify([apart.includes("unisolated"), policyVersion]),
    };
  });
}

/** A trial that failed before it had a manifest goes with those of its agent that had one. */
function hostOf(part: Part, siblings: Part[]): Part {
  if (part.setup.circumstances) return part;
  const isLocal = part.setup.apart.includes("unisolated");
  const hosts = siblings.filter(
    ({ setup, protocol }) =>
      setup.circumstances &&
      protocol.key === part.protocol.key &&
      (!isLocal || setup.apart.includes("unisolated")),
  );
  return hosts.sort((a, b) => byText(a.found, b.found))[0] ?? part;
}

/**
 * An entry is on each board that it asked for. There it has all of its trials that were played on
 * those terms, whatever their runs asked for.
 */
export function entrantsOf(all: Cell[]): Entrant[] {
  return [...groupBy(partsOf(all), (part) => part.asked).values()].flatMap((siblings) =>
    [...groupBy(siblings, (part) => hostOf(part, siblings).found)].flatMap(([found, parts]) => {
      const { asked, setup } = hostOf(parts[0], siblings);
      const protocols = new Map(parts.map(({ protocol }) => [protocol.key, protocol]));
      const own = parts.flatMap((part) => part.cells);
      return [...protocols.values()].map((protocol) => ({
        key: keyOf([asked, found, protocol.key], 16),
        protocol,
        apart: setup.apart,
        cells: own.filter(
          ({ task, setup }) => termsOn(task, setup.protocol) === termsOn(task, protocol),
        ),
      }));
    }),
  );
}

const inWords = ({ summary, digest }: Condition) => `${summary} (${digest.slice(0, 8)})`;

/** Whatever sets an entry apart beyond its agent, its model and its loop. */
export const settingsOf = ({ options, reach, policyVersion, conditions }: Setup) => ({
  ...options,
  ...(reach.otherModels.length > 0 && { otherModels: reach.otherModels.join(", ") }),
  ...(reach.hosts.length > 0 && { hosts: reach.hosts.join(", ") }),
  ...(reach.webTools && { webTools: "true" }),
  ...(policyVersion && { policyVersion }),
  ...(conditions?.context && { context: inWords(conditions.context) }),
  ...(conditions?.environment && { environment: inWords(conditions.environment) }),
});

/** Its first trial names it, so that nobody can rename another's row. */
export function describeEntry({ key, cells }: Entrant): Entry {
  const { setup } = cells.reduce((a, b) => (b.tally.firstAt < a.tally.firstAt ? b : a));
  const { agent, kind, version, model, loop } = setup;
  const policyVersion = cells.find((cell) => cell.setup.policyVersion)?.setup.policyVersion;
  const settings = settingsOf({ ...setup, policyVersion: policyVersion ?? null });
  const aliases = distinct(cells.map((cell) => cell.setup.agent)).filter((name) => name !== agent);
  const lineage = keyOf([kind, agent], 16);
  const played = loop.policy === "single" ? { ...loop, rounds: 1 } : loop;
  return { key, lineage, agent, aliases, kind, version, model, loop: played, settings };
}
