// Lays a graph out in columns, so that its edges run to the right. Time grows with the boxes and the edges' lengths.

import { append } from '../dom';

export interface Point {
  x: number;
  y: number;
}

/** A box's point is its top left corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

/** Where an edge meets a box, as a distance from its top. */
export interface Port {
  box: Box;
  down: number;
}

export interface Edge {
  from: Port;
  to: Port;
}

const columnGap = 64;
const boxGap = 12;
const laneGap = 5;
const sweeps = 6;
/** Past this many, edges run straight and may cross boxes. */
const maxLanes = 50_000;

/** Moves the boxes, and gives the points that each edge passes. */
export function layOut<E extends Edge>(boxes: Box[], edges: E[]): Map<E, Point[]> {
  const ranks = rank(boxes, edges);
  const columns: Box[][] = [];
  for (const box of boxes) {
    const index = ranks.get(box) ?? 0;
    columns[index] ??= [];
    columns[index].push(box);
  }
  const { lanes, steps } = addLanes(columns, ranks, edges);
  placeDown(columns, steps);
  placeAcross(columns);
  return new Map(
    edges.map((edge) => {
      const { from, to } = edge;
      const passed = (lanes.get(edge) ?? []).flatMap(({ x, y, width }) => [
        { x, y },
        { x: x + width, y },
      ]);
      const start = { x: from.box.x + from.box.width, y: from.box.y + from.down };
      return [edge, [start, ...passed, { x: to.box.x, y: to.box.y + to.down }]];
    }),
  );
}

/** Each box goes one column past its last parent. Then one with no more edges in than out moves up to its first child. */
function rank(boxes: Box[], edges: Edge[]): Map<Box, number> {
  const children = new Map<Box, Box[]>();
  const parents = new Map<Box, Box[]>();
  for (const { from, to } of edges) {
    append(children, from.box, to.box);
    append(parents, to.box, from.box);
  }
  const ranks = new Map<Box, number>();
  const order = parentsFirst(boxes, children);
  for (const box of order) {
    ranks.set(box, (parents.get(box) ?? []).reduce((last, parent) => Math.max(last, ranks.get(parent) ?? -1), -1) + 1);
  }
  for (const box of order.toReversed()) {
    const below = children.get(box) ?? [];
    if (below.length > (parents.get(box)?.length ?? 0)) {
      const first = below.reduce((least, child) => Math.min(least, ranks.get(child) ?? 0), Number.POSITIVE_INFINITY);
      ranks.set(box, Math.max(ranks.get(box) ?? 0, first - 1));
    }
  }
  return ranks;
}

/** Sorts the boxes of a graph that may have cycles. It keeps its own stack, since a chain may be thousands long. */
function parentsFirst(boxes: Box[], children: Map<Box, Box[]>): Box[] {
  const finished: Box[] = [];
  const seen = new Set<Box>();
  const stack: { box?: Box; rest: Iterator<Box> }[] = [{ rest: boxes.values() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value: box } = top.rest.next();
    if (done) {
      stack.pop();
      top.box && finished.push(top.box);
    } else if (!seen.has(box)) {
      seen.add(box);
      stack.push({ box, rest: (children.get(box) ?? []).values() });
    }
  }
  return finished.reverse();
}

/**
 * An edge takes a flat box in each column that it passes, so that it runs between the others. Edges from one port
 * share theirs. The steps are all the edges, cut up at those lanes.
 */
function addLanes<E extends Edge>(columns: Box[][], ranks: Map<Box, number>, edges: E[]) {
  const lanes = new Map<E, Box[]>();
  const steps: Edge[] = [];
  const shared = new Map<Port, Port[]>();
  let room = maxLanes;
  for (const edge of edges) {
    const first = (ranks.get(edge.from.box) ?? 0) + 1;
    const passes = (ranks.get(edge.to.box) ?? 0) - first;
    if (passes < 0 || passes > room) {
      continue;
    }
    room -= passes;
    const chain = shared.get(edge.from) ?? [];
    shared.set(edge.from, chain);
    while (chain.length < passes) {
      const lane = { box: { x: 0, y: 0, width: 0, height: 0 }, down: 0 };
      columns[first + chain.length] ??= [];
      columns[first + chain.length]?.push(lane.box);
      steps.push({ from: chain.at(-1) ?? edge.from, to: lane });
      chain.push(lane);
    }
    steps.push({ from: chain[passes - 1] ?? edge.from, to: edge.to });
    lanes.set(
      edge,
      chain.slice(0, passes).map(({ box }) => box),
    );
  }
  return { lanes, steps };
}

/** Sweeps to and fro, moving each box towards the height at which its edges would be level. */
function placeDown(columns: Box[][], steps: Edge[]): void {
  const leftwards = new Map<Box, Edge[]>();
  const rightwards = new Map<Box, Edge[]>();
  for (const { from, to } of steps) {
    append(leftwards, to.box, { from: to, to: from });
    append(rightwards, from.box, { from, to });
  }
  const filled = columns.filter(Boolean);
  for (let sweep = 0; sweep <= sweeps; sweep++) {
    const [order, neighbours] = sweep % 2 ? [filled.toReversed(), rightwards] : [filled, leftwards];
    for (const column of order) {
      for (const box of column) {
        const level = (neighbours.get(box) ?? []).map(({ from, to }) => to.box.y + to.down - from.down);
        box.y = level.length > 0 ? level.reduce((sum, y) => sum + y) / level.length : box.y;
      }
      part(column.sort((a, b) => a.y + a.height / 2 - (b.y + b.height / 2)));
    }
  }
}

/** Parts the boxes that overlap. Each run of touching boxes sits at the mean of where its members want to be. */
function part(column: Box[]): void {
  let packed = 0;
  const offsets = column.map((box, i) => {
    const offset = packed;
    packed += box.height + (box.height || column[i + 1]?.height ? boxGap : laneGap);
    return offset;
  });
  const runs: { sum: number; size: number }[] = [];
  for (const [i, box] of column.entries()) {
    const run = { sum: box.y - (offsets[i] ?? 0), size: 1 };
    for (let above = runs.at(-1); above && above.sum / above.size > run.sum / run.size; above = runs.at(-1)) {
      run.sum += above.sum;
      run.size += above.size;
      runs.pop();
    }
    runs.push(run);
  }
  const shifts = runs.flatMap(({ sum, size }) => Array<number>(size).fill(sum / size));
  for (const [i, box] of column.entries()) {
    box.y = Math.round((shifts[i] ?? 0) + (offsets[i] ?? 0));
  }
}

/** The boxes of a column get the width of its widest. */
function placeAcross(columns: Box[][]): void {
  let x = 0;
  for (const column of columns.filter(Boolean)) {
    const width = column.reduce((widest, box) => Math.max(widest, box.width), 0);
    for (const box of column) {
      Object.assign(box, { x, width });
    }
    x += width + columnGap;
  }
}

export function bounds(boxes: Box[]): Box {
  const least = (of: (box: Box) => number) => boxes.reduce((n, box) => Math.min(n, of(box)), Number.POSITIVE_INFINITY);
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return { x, y, width: -least((box) => -box.x - box.width) - x, height: -least((box) => -box.y - box.height) - y };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** An SVG path that passes each point level. */
export function curve(points: Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join('');
}
