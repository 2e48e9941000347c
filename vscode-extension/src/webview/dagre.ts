import { Graph, layout } from '@dagrejs/dagre';
import { columnGap, type Layout, type Point, rowGap } from './layout';

export const dagreLayout: Layout = (boxes, edges) => {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: columnGap, nodesep: rowGap, edgesep: rowGap / 2 });
  for (const [id, { width, height }] of boxes) {
    graph.setNode(id, { width, height });
  }
  for (const edge of edges) {
    graph.setEdge(edge.from, edge.to, {});
  }
  layout(graph);
  for (const [id, box] of boxes) {
    const { x, y } = graph.node(id);
    Object.assign(box, { x: x - box.width / 2, y: y - box.height / 2 });
  }
  for (const edge of edges) {
    // dagre gives a point in each gap between ranks and in each rank that is passed. Only the ranks hold boxes.
    const passed: Point[] = graph
      .edge(edge.from, edge.to)
      .points.slice(1, -1)
      .filter((_: Point, i: number) => i % 2);
    const half = (boxes.get(edge.from)?.width ?? 0) / 2;
    edge.bends = passed.flatMap(({ x, y }) => [
      { x: x - half, y },
      { x: x + half, y },
    ]);
  }
};
