import { append } from './graph';
import { type Box, columnGap, type Layout, rowGap } from './layout';

const sweeps = 4;

/**
 * The HTML page's layout: each box goes one column past its last parent, near the height of its neighbours.
 * The page's bundle is committed, so it holds no library.
 */
export const layeredLayout: Layout = (boxes, edges) => {
  const parents = new Map<Box, Box[]>();
  const children = new Map<Box, Box[]>();
  const link = (from: Box, to: Box) => {
    append(parents, to, from);
    append(children, from, to);
  };
  const ranks = rank([...boxes.keys()], edges);
  const columns: Box[][] = Array.from({ length: Math.max(...ranks.values()) + 1 }, () => []);
  for (const [id, box] of boxes) {
    columns[ranks.get(id) ?? 0]?.push(box);
  }
  // An edge that passes a column takes a flat box there, so that it runs between the cards.
  const lanes = edges.map(({ from, to }) => {
    let last = boxes.get(from) as Box;
    const passed = columns.slice((ranks.get(from) ?? 0) + 1, ranks.get(to)).map((column) => {
      const lane = { ...last, height: 0 };
      column.push(lane);
      link(last, lane);
      last = lane;
      return lane;
    });
    link(last, boxes.get(to) as Box);
    return passed;
  });
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const column of sweep % 2 ? columns.toReversed() : columns) {
      stack(column, sweep % 2 ? children : parents);
    }
  }
  for (const [index, column] of columns.entries()) {
    for (const box of column) {
      box.x = index * (box.width + columnGap);
    }
  }
  for (const [index, edge] of edges.entries()) {
    edge.bends =
      lanes[index]?.flatMap(({ x, y, width }) => [
        { x, y },
        { x: x + width, y },
      ]) ?? [];
  }
};

function rank(ids: string[], edges: { from: string; to: string }[]): Map<string, number> {
  const ranks = new Map<string, number>();
  const rankOf = (id: string): number => {
    if (!ranks.has(id)) {
      ranks.set(id, 0); // A cycle meets this.
      ranks.set(id, Math.max(-1, ...edges.filter(({ to }) => to === id).map(({ from }) => rankOf(from))) + 1);
    }
    return ranks.get(id) ?? 0;
  };
  ids.forEach(rankOf);
  // Then each box moves up to its first child, which keeps edges short.
  for (const id of ids.toSorted((a, b) => rankOf(b) - rankOf(a))) {
    const next = Math.min(...edges.filter(({ from }) => from === id).map(({ to }) => rankOf(to)));
    ranks.set(id, Number.isFinite(next) ? Math.max(rankOf(id), next - 1) : rankOf(id));
  }
  return ranks;
}

/** Orders a column by its neighbours' heights, and parts the boxes that overlap. */
function stack(column: Box[], neighbours: Map<Box, Box[]>): void {
  const middle = (boxes: Box[]) => boxes.reduce((sum, box) => sum + box.y + box.height / 2, 0) / boxes.length;
  for (const box of column) {
    box.y = middle(neighbours.get(box) ?? [box]) - box.height / 2;
  }
  column.sort((a, b) => middle([a]) - middle([b]));
  const wanted = middle(column);
  let floor = Number.NEGATIVE_INFINITY;
  for (const box of column) {
    box.y = Math.max(box.y, floor);
    floor = box.y + box.height + rowGap;
  }
  const drift = middle(column) - wanted;
  for (const box of column) {
    box.y -= drift;
  }
}
