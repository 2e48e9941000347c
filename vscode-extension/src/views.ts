// What the explorer draws. analysis/lineage defines these, in view.go and search.go.

export interface View {
  focus: string;
  /** The column whose path this is, or '' for the nodes around the focus. */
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
  /** These may lie outside the view, and children counts those outside too. */
  parents: string[];
  children: number;
  exposures?: string[];
  open_because?: string;
  columns: Column[];
}

export interface Column {
  name: string;
  type: string;
  description?: string;
  inherited_from?: string;
  stop?: string;
  from: ColumnEnd[];
  to?: ColumnEnd[];
}

/** The far end of an edge. Its column is '' where the node joins or filters on a column without handing it on. */
export interface ColumnEnd {
  node: string;
  column: string;
  kind: string;
}

export interface Matches {
  best: Match[];
  total: number;
}

export interface Match {
  node: string;
  name: string;
  kind: string;
  column?: string;
  description?: string;
}

// What the lineage panel and its webview send each other.

export type LineageState = { view: View } | { problem: string } | { matches: Matches };

export type LineageAction =
  | { action: 'open'; node: string; column?: string }
  | { action: 'go'; node: string; column?: string; depth: number }
  | { action: 'search'; query: string };
