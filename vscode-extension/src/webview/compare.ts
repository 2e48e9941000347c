// The view of a comparison: what changes and what it reaches, beside sample rows.

import type { ComparedColumn, Comparison, Sample, TraceAction } from '../comparison';
import './compare.css';
import { button, type Child, count, element, fill, wrapping } from './dom';
import { Grid } from './grid/grid';
import type { Drawing } from './results';

type Send = (action: TraceAction) => void;

const differs = (column: ComparedColumn) => column.changed > 0 || column.change !== undefined;

export function drawComparison(comparison: Comparison, send: Send): Drawing {
  const { rows, columns, samples } = comparison;
  const counts = (['added', 'removed', 'changed', 'same'] as const).map((kind) =>
    element('span', `total ${rows[kind] > 0 ? kind : ''}`, `${rows[kind].toLocaleString('en')} ${kind}`),
  );
  const grid = samples.length > 0 ? samplesGrid(comparison) : undefined;
  const verdict = columns.some(differs) ? 'No row differs in the columns that both sides have.' : 'No difference.';
  return {
    bar: [...counts, element('span', 'grow'), ...(grid?.tools() ?? [])],
    body: [element('div', 'comparison', summary(comparison, send), grid?.element ?? element('p', 'empty', verdict))],
  };
}

function summary(comparison: Comparison, send: Send): HTMLElement {
  const { table, columns, notices, downstream, downstream_of_rows } = comparison;
  const node = (id: string) => {
    const [, kind, name = id] = /^([^.]*)\.(.*)$/s.exec(id) ?? [];
    const trace = () => send({ action: 'trace', node: id });
    return button(
      `entry kind-${kind}`,
      'Show its lineage',
      trace,
      wrapping('dotted', name),
      kind !== 'model' && element('span', 'tag', kind),
    );
  };
  const changed = columns.filter(differs).map((column) => columnEntry(comparison, column, send));
  return fill(element('aside', 'changes'), [
    element('p', 'faint', wrapping('', `Against ${table}. ${describeMatching(comparison)}`)),
    ...notices.map((notice) => element('p', 'notice', `${notice}.`)),
    ...section('Changed columns', changed),
    ...section('Downstream of these columns', downstream.map(node)),
    ...section('Downstream of added or removed rows', downstream_of_rows.map(node)),
  ]);
}

function describeMatching({ matched, key }: Comparison): string {
  if (!matched) {
    return 'No key pairs the rows, so a changed row counts as removed and added. A unique test gives the model one.';
  }
  return key.length > 0 ? `Paired by ${key.join(', ')}.` : 'Each side has one row at most.';
}

function section(title: string, entries: HTMLElement[]): Child[] {
  return entries.length > 0 ? [element('h3', '', title, element('span', '', String(entries.length))), ...entries] : [];
}

function columnEntry({ model, rows }: Comparison, column: ComparedColumn, send: Send): HTMLElement {
  const { name, changed, change, old_type, new_type } = column;
  const made = button(
    'entry column',
    'Show all that it feeds',
    () => send({ action: 'trace', node: model, column: change === 'removed' ? undefined : name }),
    wrapping('strong', name),
    change &&
      element('span', `kind ${change}`, change === 'retyped' ? `${old_type} → ${new_type}`.toLowerCase() : change),
    changed > 0 && element('span', 'faint amount', count(changed, 'row')),
  );
  made.style.setProperty('--share', `${(100 * changed) / Math.max(1, rows.changed + rows.same)}%`);
  return made;
}

interface Shown {
  column: ComparedColumn;
  /** Set where the column has a place for each side. */
  side?: 'old' | 'new';
}

/** The key comes first, then each column that changed with its old value beside its new, and then the rest. */
function samplesGrid({ key, columns, samples, matched }: Comparison): Grid {
  const sampled = columns.filter(({ change }) => matched || (change !== 'added' && change !== 'removed'));
  const others = sampled.filter(({ name }) => !key.includes(name));
  const shown: Shown[] = [
    ...sampled.filter(({ name }) => key.includes(name)).map((column) => ({ column })),
    ...others
      .filter(({ changed }) => changed > 0)
      .flatMap((column) => [{ column, side: 'old' } as const, { column, side: 'new' } as const]),
    ...others.filter(({ changed }) => changed === 0).map((column) => ({ column })),
  ];
  const cell = (sample: Sample, { column, side }: Shown) => {
    const row = side ? sample[side] : { ...sample.old, ...sample.new };
    return row && Object.hasOwn(row, column.name) ? row[column.name] : '';
  };
  const rows = new Map(
    samples.map((sample) => [[sample.change, ...shown.map((place) => cell(sample, place))], sample]),
  );
  const data = {
    columns: ['row', ...shown.map(({ column, side }) => (side ? `${column.name} (${side})` : column.name))],
    types: [
      '',
      ...shown.map(({ column, side }) => (side === 'old' ? column.old_type : column.new_type || column.old_type)),
    ],
    rows: [...rows.keys()],
  };
  return new Grid(data, (row, index) => {
    const [sample, place] = [rows.get(row), shown[index - 1]];
    if (!place) {
      return `verdict ${sample?.change}`;
    }
    return place.side && sample?.columns?.includes(place.column.name) ? place.side : '';
  });
}
