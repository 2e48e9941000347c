// The results grid.

import type { Ready, ResultsAction, ResultsState, Rows } from '../protocol';
import { button, element } from './dom';
import './results.css';

const editor = acquireVsCodeApi();
const send = (message: ResultsAction | Ready) => editor.postMessage(message);

function cell(value: unknown): HTMLElement {
  if (value === null) {
    return element('td', 'null', 'NULL');
  }
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return Object.assign(element('td', typeof value, text), { title: text });
}

function grid({ columns, rows }: Rows): HTMLElement {
  const isNumeric = (column: number) => rows.some((row) => typeof row[column] === 'number');
  const head = element(
    'tr',
    '',
    element('th', ''),
    ...columns.map((name, i) => element('th', isNumeric(i) ? 'number' : '', name)),
  );
  const body = element('tbody', '');
  for (const [i, row] of rows.entries()) {
    body.append(element('tr', '', element('td', 'index', String(i + 1)), ...row.map(cell)));
  }
  return element('main', '', element('table', '', element('thead', '', head), body));
}

function draw(state: ResultsState): void {
  const bar = element('header', 'bar', element('strong', '', state.title));
  document.body.replaceChildren(bar);
  if ('running' in state) {
    bar.append(
      'Running…',
      button('tool', 'Stop the query', () => send({ action: 'cancel' }), 'Cancel'),
    );
  } else if ('error' in state) {
    document.body.append(element('pre', 'error', state.error));
  } else {
    const { rows, truncated } = state.result;
    bar.append(
      element('span', 'faint', `${truncated ? 'first ' : ''}${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`),
    );
    document.body.append(grid(state.result));
  }
}

document.body.append(element('p', 'empty', 'Click “Preview” above a model to see its rows.'));
addEventListener('message', (event) => draw(event.data));
send({ action: 'ready' });
