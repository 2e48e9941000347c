// Reads what analysis/site writes.

import { append } from '../dom';

export interface Outline {
  project: string;
  parts_dir: string;
  part_size: number;
  version?: string;
  overview?: Prose;
  /** Set for a page that is the explorer alone. */
  explorer?: { node?: string; column?: string };
  nodes: OutlineNode[];
}

export interface OutlineNode {
  id: string;
  name: string;
  kind: string;
  materialized?: string;
  file: string;
  parents?: number[];
  undrawn?: boolean;
}

export interface Prose {
  text: string;
  html?: string;
}

export interface ColumnsPart {
  nodes: { description?: number; open_because?: string; columns: PackedColumn[] }[];
  texts: Prose[];
  kinds: string[];
}

export interface PackedColumn {
  name: string;
  type?: string;
  description?: number;
  inherited_from?: string;
  stop?: string;
  from?: PackedEdge[];
  to?: PackedEdge[];
}

/** The column is -1 where the node hands nothing on. */
export type PackedEdge = [node: number, column: number, kind: number];

/** For each node, its columns' names, and the places in texts of its own description and then of theirs. */
export interface SearchPart {
  names: string[][];
  described: number[][];
  texts: string[];
}

export interface Details {
  facts?: [label: string, value: string][];
  keys?: string[];
  not_null?: string[];
  tests?: Test[];
  code?: string;
  compiled?: string;
}

export interface Test {
  name: string;
  kind: 'generic' | 'singular' | 'unit';
  column?: string;
  arguments?: string;
}

/** A node with its columns, and the tables of its part that their numbers refer to. */
export type LoadedNode = OutlineNode & ColumnsPart['nodes'][number] & Omit<ColumnsPart, 'nodes'>;

declare global {
  interface Window {
    /** Each part's file calls this. */
    runnelPart(name: string, version: string, json: string): void;
  }
}

const inPage = (id: string) => JSON.parse(document.getElementById(id)?.textContent ?? 'null');

/** Project holds the outline, and loads the other parts when they are first needed. Nodes go by their numbers. */
export class Project {
  readonly outline: Outline = inPage('outline');
  private readonly numbers = new Map<string, number>();
  private readonly children = new Map<number, number[]>();
  private readonly parts = new Map<string, Promise<unknown>>();
  private readonly arrived = new Map<string, unknown>();

  constructor() {
    for (const [number, node] of this.outline.nodes.entries()) {
      this.numbers.has(node.id) || this.numbers.set(node.id, number);
      for (const parent of node.undrawn ? [] : (node.parents ?? [])) {
        append(this.children, parent, number);
      }
    }
    window.runnelPart = (name, version, json) =>
      version === this.outline.version && this.arrived.set(name, JSON.parse(json));
  }

  numberOf(id: string): number | undefined {
    return this.numbers.get(id);
  }

  node(number: number): OutlineNode {
    return this.outline.nodes[number] as OutlineNode;
  }

  parentsOf(number: number): number[] {
    return this.node(number).parents ?? [];
  }

  childrenOf(number: number): number[] {
    return this.children.get(number) ?? [];
  }

  async load(number: number): Promise<LoadedNode> {
    const { nodes, ...tables } = await this.partOf<ColumnsPart>('columns', number);
    return { ...this.node(number), ...tables, columns: [], ...nodes[number % this.outline.part_size] };
  }

  async details(number: number): Promise<Details> {
    return (await this.partOf<Details[]>('details', number))[number % this.outline.part_size] ?? {};
  }

  searched(): Promise<SearchPart> {
    return this.partOf('search', 0);
  }

  private partOf<Part>(kind: string, node: number): Promise<Part> {
    const name = `${kind}-${Math.floor(node / this.outline.part_size)}`;
    if (!this.parts.has(name)) {
      this.parts.set(name, this.fetch(name));
    }
    return this.parts.get(name) as Promise<Part>;
  }

  private async fetch(name: string): Promise<unknown> {
    const included = inPage(name);
    if (included) {
      return included;
    }
    const file = `${this.outline.parts_dir}/${name}.js`;
    await new Promise((ended) => {
      const src = `${file}?${this.outline.version}`;
      document.head.append(Object.assign(document.createElement('script'), { src, onload: ended, onerror: ended }));
    });
    if (!this.arrived.has(name)) {
      this.parts.delete(name);
      throw new Error(`${file} is missing, or the site has changed since this page was opened. Reload the page.`);
    }
    return this.arrived.get(name);
  }
}
