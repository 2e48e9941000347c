// Makes from a site's parts the views that the server makes for the panel.

import type { Column, ColumnEnd, View, ViewNode } from '../../views';
import type { LoadedNode, PackedColumn, Project } from './data';

/** It equals MaxViewNodes in analysis/lineage. */
const maxViewNodes = 120;

/** The nearest nodes within depth edges up and down from a node. */
export async function around(project: Project, focus: number, depth: number): Promise<View> {
  const found = new Set([focus]);
  const admit = (number: number) => !found.has(number) && found.size < maxViewNodes && found.add(number);
  let [above, below] = [[focus], [focus]];
  for (let step = 0; step < depth; step++) {
    above = above.flatMap((number) => project.parentsOf(number)).filter(admit);
    below = below.flatMap((number) => project.childrenOf(number)).filter(admit);
  }
  return viewOf(project, project.node(focus).id, [...found]);
}

/** All of a small project, or else what lies around the node with the most edges. */
export function overview(project: Project, depth: number): Promise<View> {
  const drawn = [...project.outline.nodes.keys()].filter((number) => !project.node(number).undrawn);
  if (drawn.length <= maxViewNodes) {
    return viewOf(project, '', drawn);
  }
  const edges = (number: number) => project.parentsOf(number).length + project.childrenOf(number).length;
  const hub = drawn.reduce((a, b) => (edges(b) > edges(a) ? b : a));
  return around(project, hub, depth);
}

async function viewOf(project: Project, focus: string, numbers: number[]): Promise<View> {
  const nodes = numbers.map(async (number) => {
    const node = await project.load(number);
    return { ...viewNode(project, number, node), columns: node.columns.map((column) => viewColumn(node, column)) };
  });
  return { focus, column: '', nodes: await Promise.all(nodes) };
}

/** All that a column comes from and all that it reaches. */
export async function pathOf(project: Project, focus: number, name: string): Promise<View> {
  const shown = new Map<number, Promise<ShownNode>>();
  const show = (number: number) => {
    shown.has(number) || shown.set(number, showNode(project, number));
    return shown.get(number) as Promise<ShownNode>;
  };
  const start = await show(focus);
  const index = findColumn(start.loaded, name);
  for (const side of ['from', 'to'] as const) {
    const seen = new Set<Column>();
    // A whole layer is followed at once, so that the parts which it needs load together.
    for (let layer = [{ node: start, index }]; layer.length > 0; ) {
      const next = layer.map(async ({ node, index }) => {
        const column = node.column(index);
        if (!column || seen.has(column)) {
          return [];
        }
        seen.add(column);
        const edges = node.loaded.columns[index]?.[side] ?? [];
        const ends = await Promise.all(
          edges.map(async ([far, index, kind]) => ({ node: await show(far), index, kind })),
        );
        column[side] = ends.map((end): ColumnEnd => {
          const kind = node.loaded.kinds[end.kind] ?? '';
          return { node: end.node.view.id, column: end.node.column(end.index)?.name ?? '', kind };
        });
        return ends;
      });
      layer = (await Promise.all(next)).flat();
    }
  }
  const nodes = (await Promise.all(shown.values())).map(({ view }) => view);
  return { focus: start.view.id, column: start.column(index)?.name ?? name, nodes };
}

function findColumn(node: LoadedNode, wanted: string): number {
  const names = node.columns.map(({ name }) => name);
  const index = names.includes(wanted)
    ? names.indexOf(wanted)
    : names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase());
  if (index < 0) {
    throw new Error(`${node.name} has no column “${wanted}”.`);
  }
  return index;
}

interface ShownNode {
  loaded: LoadedNode;
  view: ViewNode;
  /** Puts a column in the view, once. */
  column(index: number): Column | undefined;
}

async function showNode(project: Project, number: number): Promise<ShownNode> {
  const loaded = await project.load(number);
  const view = viewNode(project, number, loaded);
  const columns = new Map<number, Column>();
  const column = (index: number) => {
    const packed = loaded.columns[index];
    if (packed && !columns.has(index)) {
      const made = viewColumn(loaded, packed);
      columns.set(index, made);
      view.columns.push(made);
    }
    return columns.get(index);
  };
  return { loaded, view, column };
}

function viewNode(project: Project, number: number, node: LoadedNode): ViewNode {
  const { id, name, kind, materialized, file, open_because } = node;
  const children = project.childrenOf(number).map((child) => project.node(child));
  return {
    ...{ id, name, kind, materialized, file, open_because },
    description: node.texts[node.description ?? 0]?.text,
    parents: project.parentsOf(number).map((parent) => project.node(parent).id),
    children: children.length,
    exposures: children.filter((child) => child.kind === 'exposure').map((child) => child.name),
    columns: [],
  };
}

function viewColumn(node: LoadedNode, { name, type, description, inherited_from, stop }: PackedColumn): Column {
  return { name, type: type ?? '', description: node.texts[description ?? 0]?.text, inherited_from, stop, from: [] };
}
