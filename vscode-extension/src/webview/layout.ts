export interface Point {
  x: number;
  y: number;
}

/** A box's point is its top left corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Edge {
  from: string;
  to: string;
  /** The points that the edge passes on its way around other boxes. */
  bends: Point[];
}

/** A Layout moves boxes so that edges run to the right, and may bend the edges. */
export type Layout = (boxes: Map<string, Box>, edges: Edge[]) => void;

export const columnGap = 76;
export const rowGap = 16;

export function bounds(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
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
