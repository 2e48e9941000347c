// The results panel, which shows the rows of a preview or a comparison.

import type { TraceAction } from '../comparison';
import type { Ready, ResultsAction, ResultsState, Rows } from '../protocol';
import './theme.css';
import { drawComparison } from './compare';
import { button, type Child, count, element, fill } from './dom';
import { Grid } from './grid/grid';

const editor = acquireVsCodeApi();
const send = (message: ResultsAction | TraceAction | Ready) => editor.postMessage(message);

/** What a state adds to the bar, and what goes under it. */
export interface Drawing {
  bar: Child[];
  body: Child[];
}

function drawRows(result: Rows): Drawing {
  const grid = new Grid(result);
  const rows = count(result.rows.length, 'row');
  const counted = result.truncated ? `first ${rows}; sorting orders only these` : rows;
  return { bar: [element('span', 'faint grow', counted), ...grid.tools()], body: [grid.element] };
}

function draw(state: ResultsState): Drawing {
  if ('running' in state) {
    const cancel = button('tool', 'Stop the query', () => send({ action: 'cancel' }), 'Cancel');
    return { bar: ['Running…', cancel], body: [] };
  }
  if ('error' in state) {
    return { bar: [], body: [element('pre', 'error', state.error)] };
  }
  const { result } = state;
  return 'samples' in result ? drawComparison(result, send) : drawRows(result);
}

document.body.append(element('p', 'empty', 'Click “Preview” or “Compare” above a model to see rows here.'));
addEventListener('message', ({ data }: MessageEvent<ResultsState>) => {
  const { bar, body } = draw(data);
  fill(document.body, [element('header', 'bar', element('strong', '', data.title), ...bar), ...body]);
});
send({ action: 'ready' });
