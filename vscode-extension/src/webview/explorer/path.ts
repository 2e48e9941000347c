import type { Column, ColumnEnd, View, ViewNode } from '../../views';
import { append } from '../dom';

export type Direction = 'both' | 'upstream' | 'downstream';

export interface ColumnName {
  node: string;
  column: string;
}

export interface ColumnEdge {
  from: ColumnName;
  to: ColumnName;
  kind: string;
}

/** Station is a node on a column's path. */
export interface Station {
  node: ViewNode;
  side: 'start' | 'upstream' | 'downstream';
  columns: Column[];
  /** How it reads the path without handing it on: JOINED, FILTERED or USED. */
  uses: Set<string>;
}

const keyOf = ({ node, column }: ColumnName) => `${node}\n${column}`;

/** Path is all that a column comes from, all that it reaches, or both. Stations are in order of distance. */
export class Path {
  readonly stations = new Map<string, Station>();
  readonly edges: ColumnEdge[] = [];
  readonly start: ColumnName;
  private readonly nodes: Map<string, ViewNode>;
  private readonly columns = new Map<string, Column>();
  private readonly edgesByFarEnd = new Map<string, { edge: ColumnEdge; near: ColumnName }[]>();
  private readonly kinds = new Map<string, Set<string>>();

  constructor(view: View, direction: Direction) {
    this.nodes = new Map(view.nodes.map((node) => [node.id, node]));
    for (const node of view.nodes) {
      for (const column of node.columns) {
        this.columns.set(keyOf({ node: node.id, column: column.name }), column);
      }
    }
    this.start = { node: view.focus, column: view.column };
    this.reach({ ...this.start, kind: '' }, 'start');
    if (direction !== 'upstream') {
      this.follow('downstream');
    }
    if (direction !== 'downstream') {
      this.follow('upstream');
    }
  }

  column(name: ColumnName): Column | undefined {
    return this.columns.get(keyOf(name));
  }

  on(side: Station['side']): Station[] {
    return [...this.stations.values()].filter((station) => station.side === side);
  }

  /** How a column is made from the path, in words. It is '' for one that is passed on as it is. */
  madeBy(name: ColumnName): string {
    const kinds = [...(this.kinds.get(keyOf(name)) ?? [])];
    return kinds
      .filter((kind) => kind !== 'DIRECT')
      .join(', ')
      .toLowerCase();
  }

  /** The edges that put a node on the path: those between it and the start. */
  routesTo(node: string): Set<ColumnEdge> {
    const routes = new Set<ColumnEdge>();
    const columns = ['', ...(this.stations.get(node)?.columns ?? []).map(({ name }) => name)];
    // Iterating a Set reaches the entries that are added meanwhile, each once.
    const reached = new Set(columns.map((column) => keyOf({ node, column })));
    for (const key of reached) {
      for (const { edge, near } of this.edgesByFarEnd.get(key) ?? []) {
        routes.add(edge);
        reached.add(keyOf(near));
      }
    }
    return routes;
  }

  private follow(side: 'upstream' | 'downstream'): void {
    const reached = new Map([[keyOf(this.start), this.start]]);
    for (const near of reached.values()) {
      const column = this.column(near);
      for (const far of (side === 'upstream' ? column?.from : column?.to) ?? []) {
        const [from, to] = side === 'upstream' ? [far, near] : [near, far];
        const edge = { from, to, kind: far.kind };
        this.edges.push(edge);
        append(this.edgesByFarEnd, keyOf(far), { edge, near });
        this.kinds.set(keyOf(to), (this.kinds.get(keyOf(to)) ?? new Set<string>()).add(far.kind));
        this.reach(far, side);
        reached.set(keyOf(far), far);
      }
    }
  }

  private reach(end: ColumnEnd, side: Station['side']): void {
    const node = this.nodes.get(end.node);
    if (!node) {
      return;
    }
    const station = this.stations.get(node.id) ?? { node, side, columns: [], uses: new Set() };
    this.stations.set(node.id, station);
    const column = this.column(end);
    if (!end.column) {
      station.uses.add(end.kind);
    } else if (column && !station.columns.includes(column)) {
      station.columns.push(column);
    }
  }
}

const useWords: Record<string, string> = { JOINED: 'joins on it', FILTERED: 'filters on it', USED: 'reads it' };

/** How a station reads the path without handing it on, in words. */
export function describeUses({ uses }: Station): string {
  return [...uses]
    .sort()
    .map((use) => useWords[use] ?? use)
    .join(', ');
}

/** A leaf is a table that nothing in the project builds on. */
export function isLeaf({ node, side }: Station): boolean {
  const isTable = node.kind === 'model' || node.kind === 'snapshot';
  return side === 'downstream' && isTable && node.children === (node.exposures?.length ?? 0);
}
