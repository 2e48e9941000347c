// The results panel.

import type { Rows } from '../protocol';
import { button, count, element } from './dom';
import { Grid } from './grid/grid';
import { showQueries } from './query';

showQueries<Rows>('Click “Preview” above a model to see its rows.', (result) => {
  const grid = new Grid(result);
  const rows = count(result.rows.length, 'row');
  const counted = result.truncated ? `first ${rows}; sorting orders only these` : rows;
  return {
    bar: [
      element('span', 'faint grow', counted),
      button('tool', 'Read the selected cell whole (Enter)', () => grid.showViewer(), 'View cell'),
      button('tool', 'Copy all rows, for a spreadsheet', () => grid.copyAll(), 'Copy all'),
    ],
    body: [grid.element],
  };
});
