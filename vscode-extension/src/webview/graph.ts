import type { Column, ViewNode } from '../protocol';

/** More cards than this can't be read at once. It equals MaxViewNodes in analysis/lineage. */
export const maxCards = 120;

export interface ColumnName {
  node: string;
  column: string;
}

export interface ColumnEdge {
  from: ColumnName;
  to: ColumnName;
  kind: string;
}

export const keyOf = ({ node, column }: ColumnName) => `${node}\n${column}`;

/** Graph answers questions about the nodes of a view, which may be far more than are drawn. */
export class Graph {
  readonly nodes: Map<string, ViewNode>;
  private readonly children = new Map<string, string[]>();

  constructor(nodes: ViewNode[]) {
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    for (const node of nodes) {
      for (const parent of node.parents) {
        append(this.children, parent, node.id);
      }
    }
  }

  childrenOf(id: string): string[] {
    return this.children.get(id) ?? [];
  }

  column({ node, column }: ColumnName): Column | undefined {
    return this.nodes.get(node)?.columns.find(({ name }) => name === column);
  }

  /** The node with the most edges, where a reader of a large project may start. */
  hub(): string {
    const edges = (node?: ViewNode) => (node ? node.parents.length + node.children : -1);
    return (
      [...this.nodes.values()].reduce<ViewNode | undefined>((a, b) => (edges(b) > edges(a) ? b : a), undefined)?.id ??
      ''
    );
  }

  /** The nearest nodes within depth edges up and down from the focus, or all when there is none. */
  around(focus: string, depth: number): ViewNode[] {
    if (!focus) {
      return [...this.nodes.values()];
    }
    const found = new Set([focus]);
    const admit = (id: string) => this.nodes.has(id) && !found.has(id) && found.size < maxCards && found.add(id);
    let [above, below] = [[focus], [focus]];
    for (let step = 0; step < depth; step++) {
      above = above.flatMap((id) => this.nodes.get(id)?.parents ?? []).filter(admit);
      below = below.flatMap((id) => this.childrenOf(id)).filter(admit);
    }
    return [...found].flatMap((id) => this.nodes.get(id) ?? []).sort((a, b) => a.id.localeCompare(b.id));
  }

  /** The edges that lead to a column from its sources, and from it to its uses. */
  path(start: ColumnName): ColumnEdge[] {
    const usesOf = (name: ColumnName) =>
      this.childrenOf(name.node).flatMap((node) =>
        (this.nodes.get(node)?.columns ?? [])
          .flatMap((column) => edgesInto(node, column))
          .filter((edge) => edge.from.node === name.node && edge.from.column === name.column),
      );
    const originsOf = (name: ColumnName) => edgesInto(name.node, this.column(name));
    return [...follow(start, originsOf, 'from'), ...follow(start, usesOf, 'to')];
  }
}

function edgesInto(node: string, column?: Column): ColumnEdge[] {
  return column?.from.map((from) => ({ from, to: { node, column: column.name }, kind: from.kind })) ?? [];
}

function follow(start: ColumnName, edgesOf: (name: ColumnName) => ColumnEdge[], end: 'from' | 'to'): ColumnEdge[] {
  const edges: ColumnEdge[] = [];
  // Iterating a Map reaches the entries that are added meanwhile, each once.
  const reached = new Map([[keyOf(start), start]]);
  for (const name of reached.values()) {
    for (const edge of edgesOf(name)) {
      edges.push(edge);
      reached.set(keyOf(edge[end]), edge[end]);
    }
  }
  return edges;
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key) ?? [];
  list.push(value);
  lists.set(key, list);
}
