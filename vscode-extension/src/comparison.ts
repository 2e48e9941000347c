// The JSON of `runnel diff`, which runner/diff defines. Old is the table, and new the query.

export interface Comparison {
  model: string;
  table: string;
  matched: boolean;
  key: string[];
  rows: Record<'added' | 'removed' | 'changed' | 'same', number>;
  columns: ComparedColumn[];
  samples: Sample[];
  downstream: string[];
  downstream_of_rows: string[];
  notices: string[];
}

export interface ComparedColumn {
  name: string;
  changed: number;
  old_type: string;
  new_type: string;
  change?: 'added' | 'removed' | 'retyped';
  downstream?: string[];
}

export interface Sample {
  change: 'added' | 'removed' | 'changed';
  old?: Record<string, unknown>;
  new?: Record<string, unknown>;
  columns?: string[];
}

/** What the view of a comparison asks for: the lineage of a node, or of one of its columns. */
export type TraceAction = { action: 'trace'; node: string; column?: string };
