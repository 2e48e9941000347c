// What the server sends beyond LSP. lsp/panels.go and analysis/lineage/view.go define these.

export interface Target {
  uri: string;
  node?: string;
  column?: string;
  cte?: string;
  upstream?: boolean;
  downstream?: boolean;
  fullRefresh?: boolean;
  depth?: number;
}

export interface Status {
  root: string;
  loading: boolean;
  project: string;
  target: string;
  dialect: string;
  inferredBecause?: string;
  models: number;
  errors: number;
  warnings: number;
}

export interface Compiled {
  sql: string;
  problem: string;
}

export interface Rows {
  columns: string[];
  types?: string[];
  /** A number that JavaScript would round comes as a string. */
  rows: unknown[][];
  truncated?: boolean;
}

export interface View {
  focus: string;
  column: string;
  nodes: ViewNode[];
}

export interface ViewNode {
  id: string;
  name: string;
  kind: string;
  materialized?: string;
  file: string;
  description?: string;
  parents: string[];
  children: number;
  open_because?: string;
  columns: Column[];
}

export interface Column {
  name: string;
  type: string;
  description?: string;
  stop?: string;
  from: { node: string; column: string; kind: string }[];
}

// What the extension and its webviews send each other.

export type LineageAction =
  { action: 'open'; node: string; column?: string } | { action: 'centre'; node: string; depth: number };

export type ResultsState = { title: string } & ({ running: true } | { error: string } | { result: Rows });

export type ResultsAction = { action: 'cancel' };

/** A webview sends this once it listens. */
export type Ready = { action: 'ready' };
