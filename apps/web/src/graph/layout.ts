import { Graph, layout } from "@dagrejs/dagre";

export interface GraphUnit {
  id: string;
  needs: string[];
  layer: number;
  tested: boolean;
}

interface Point {
  x: number;
  y: number;
}

/** Where each unit's centre is, in the order of the units. */
export interface Layout {
  width: number;
  height: number;
  /** Units are small squares without names. */
  dense: boolean;
  boxes: (Point & { width: number; height: number })[];
  /** The bends of an edge, by `edgeKey`, where it has to go round other units. */
  bends: Map<string, Point[]>;
  /** Where each layer starts, in a dense layout. */
  layers: { layer: number; y: number }[];
}

export const edgeKey = (from: number, to: number) => `${from} ${to}`;

export const LONGEST_LABEL = 20;
const MARGIN = 18;
const NAMED_HEIGHT = 30;
/** Beyond any of these, named boxes would be too small to read, or too slow to place. */
const NAMED = { units: 80, edges: 200, layerWidth: 10 };
const DENSE = { columns: 24, size: 16, step: 20, layerGap: 12, gutter: 26 };

export function edgesOf(units: readonly GraphUnit[]): [from: number, to: number][] {
  const places = new Map(units.map(({ id }, place) => [id, place]));
  return units.flatMap(({ needs }, to) =>
    needs.flatMap((id): [number, number][] => {
      const from = places.get(id);
      return from === undefined ? [] : [[from, to]];
    }),
  );
}

function byLayer(units: readonly GraphUnit[]): [layer: number, places: number[]][] {
  const layers = new Map<number, number[]>();
  for (const [place, { layer }] of units.entries()) {
    if (!layers.has(layer)) layers.set(layer, []);
    layers.get(layer)?.push(place);
  }
  return [...layers].sort(([a], [b]) => a - b);
}

export function layOut(units: readonly GraphUnit[]): Layout {
  const edges = edgesOf(units);
  const isSmall =
    units.length <= NAMED.units &&
    edges.length <= NAMED.edges &&
    byLayer(units).every(([, places]) => places.length <= NAMED.layerWidth);
  return isSmall ? named(units, edges) : dense(units);
}

function named(units: readonly GraphUnit[], edges: [number, number][]): Layout {
  const graph = new Graph();
  graph.setGraph({ nodesep: 16, edgesep: 10, ranksep: 32, marginx: MARGIN, marginy: MARGIN });
  for (const [place, { id }] of units.entries()) {
    const width = 42 + Math.min(id.length, LONGEST_LABEL) * 7;
    graph.setNode(String(place), { width, height: NAMED_HEIGHT });
  }
  for (const [from, to] of edges) {
    // Holds each unit in its own layer.
    const minlen = Math.max(1, (units[to]?.layer ?? 0) - (units[from]?.layer ?? 0));
    graph.setEdge(String(from), String(to), { minlen });
  }
  layout(graph);
  // dagre gives a point on each row and one between rows. An edge passes a row straight down.
  const bendsOf = (from: number, to: number) =>
    (graph.edge(String(from), String(to)).points as Point[])
      .slice(2, -2)
      .filter((_, nth) => nth % 2 === 0)
      .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x, y: y + (side * NAMED_HEIGHT) / 2 })));
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    dense: false,
    boxes: units.map((_, place) => graph.node(String(place))),
    bends: new Map(edges.map(([from, to]) => [edgeKey(from, to), bendsOf(from, to)])),
    layers: [],
  };
}

/** Layer under layer, each wrapped like a paragraph. */
function dense(units: readonly GraphUnit[]): Layout {
  const { columns, size, step, layerGap, gutter } = DENSE;
  const boxes: Layout["boxes"] = [];
  const layers: Layout["layers"] = [];
  let y = MARGIN + size / 2;
  for (const [layer, places] of byLayer(units)) {
    layers.push({ layer, y });
    for (const [nth, place] of places.entries()) {
      const x = MARGIN + gutter + (nth % columns) * step;
      boxes[place] = { x, y: y + Math.floor(nth / columns) * step, width: size, height: size };
    }
    y += Math.ceil(places.length / columns) * step + layerGap;
  }
  const width = MARGIN + gutter + columns * step;
  return { width, height: y - layerGap, dense: true, boxes, bends: new Map(), layers };
}

/** An edge as an SVG path. One that the task lacks bows out, so that it hides behind no other. */
export function pathOf({ boxes, bends, dense }: Layout, from: number, to: number): string {
  const [a, b] = [boxes[from], boxes[to]];
  if (!a || !b) return "";
  if (dense) return `M${a.x} ${a.y}L${b.x} ${b.y}`;
  const through = bends.get(edgeKey(from, to));
  if (!through) {
    const side = a.x <= b.x ? 1 : -1;
    if (a.y === b.y) {
      const [y, lift] = [a.y - a.height / 2, 20];
      return `M${a.x} ${y}C${a.x} ${y - lift} ${b.x} ${y - lift} ${b.x} ${y}`;
    }
    const [x1, x2] = [a.x + (side * a.width) / 2, b.x + (side * b.width) / 2];
    const out = (side === 1 ? Math.max(x1, x2) : Math.min(x1, x2)) + side * 28;
    return `M${x1} ${a.y}C${out} ${a.y} ${out} ${b.y} ${x2} ${b.y}`;
  }
  const start = { x: a.x, y: a.y + a.height / 2 };
  const end = { x: b.x, y: b.y - b.height / 2 };
  const points = [start, ...through, end];
  const curves = points.slice(1).map((point, nth) => {
    const previous = points[nth] ?? start;
    const middle = (previous.y + point.y) / 2;
    return `C${previous.x} ${middle} ${point.x} ${middle} ${point.x} ${point.y}`;
  });
  return `M${start.x} ${start.y}${curves.join("")}`;
}

/** The unit that an arrow key leads to. */
export function neighbourOf({ boxes }: Layout, place: number, key: string): number | undefined {
  const from = boxes[place];
  const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  if (!from || !direction) return undefined;
  const isVertical = key === "ArrowUp" || key === "ArrowDown";
  let [nearest, least]: [number | undefined, number] = [undefined, Infinity];
  for (const [other, { x, y }] of boxes.entries()) {
    const [dx, dy] = [x - from.x, y - from.y];
    if ((isVertical ? dy : dx) * direction <= 0 || (!isVertical && dy !== 0)) continue;
    const distance = Math.abs(dy) * 10_000 + Math.abs(dx);
    if (distance < least) [nearest, least] = [other, distance];
  }
  return nearest;
}
