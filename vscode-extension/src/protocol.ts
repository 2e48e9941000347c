// What the server sends beyond LSP. lsp/panels.go defines these. The explorer's are in views.ts.

import type { Comparison } from './comparison';

export interface Target {
  uri: string;
  node?: string;
  column?: string;
  cte?: string;
  argument?: string;
  upstream?: boolean;
  downstream?: boolean;
  fullRefresh?: boolean;
  incremental?: boolean;
  deferTo?: string;
  depth?: number;
}

export interface Status {
  root: string;
  loading: boolean;
  project: string;
  target: string;
  targets?: string[];
  noProfile?: boolean;
  problem?: string;
  dialect: string;
  inferredBecause?: string;
  models: number;
  errors: number;
  warnings: number;
}

export interface Compiled {
  sql: string;
  problem: string;
  variant?: string;
}

export interface Rows {
  columns: string[];
  types?: string[];
  /** A number that JavaScript would round comes as a string. */
  rows: unknown[][];
  truncated?: boolean;
}

// What the extension and its webviews send each other.

export type ResultsState = { title: string } & ({ running: true } | { error: string } | { result: Rows | Comparison });

export type ResultsAction = { action: 'cancel' };

/** A webview sends this once it listens. */
export type Ready = { action: 'ready' };
