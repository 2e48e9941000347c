// The results grid.

import type { Ready, ResultsAction, ResultsState, Rows } from '../protocol';
import { button, element } from './dom';
import './results.css';

const editor = acquireVsCodeApi();
const send = (message: ResultsAction | Ready) => editor.postMessage(message);

const numericType = /^(u?(tiny|small|big|huge)?int(eger|\d*)$|decimal|numeric|double|float|real)/i;

function cell(value: unknown, className = ''): HTMLElement {
  if (value === null) {
    return element('td', `null ${className}`, 'NULL');
  }
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return Object.assign(element('td', className, text), { title: text });
}

function grid({ columns, types, rows }: Rows): HTMLElement {
  const isNumeric = (i: number) => numericType.test(types?.[i] ?? '') || rows.some((row) => typeof row[i] === 'number');
  const classes = columns.map((_, i) => (isNumeric(i) ? 'number' : ''));
  const names = columns.map((name, i) =>
    Object.assign(element('th', classes[i] ?? '', name), { title: types?.[i] ?? '' }),
  );
  const head = element('tr', '', element('th', ''), ...names);
  const body = element('tbody', '');
  for (const [i, row] of rows.entries()) {
    body.append(
      element(
        'tr',
        '',
        element('td', 'index', String(i + 1)),
        ...row.map((value, column) => cell(value, classes[column])),
      ),
    );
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
