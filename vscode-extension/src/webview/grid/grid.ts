import type { Rows } from '../../protocol';
import { button, count, element, fill, iconButton } from '../dom';
import './grid.css';
import { compare, isNumeric, lineOf, tabSeparated, textOf, wholeOf } from './values';

// grid.css has the same sizes.
const rowHeight = 22;
const headHeight = 38;
const [minWidth, maxFirstWidth, maxFittedWidth] = [48, 320, 900];
const characterWidth = 7.3;
const cellPadding = 20;
/** Rows beyond the edges that are drawn too, so that scrolling shows no gap. */
const spareRows = 10;
/** How many rows decide a column's width. */
const measuredRows = 200;

interface Cell {
  row: number;
  column: number;
}

/** Grid shows rows of even height, of which only those in sight are drawn. Its cells can be selected, read whole and copied. */
export class Grid {
  private rows: unknown[][];
  private sorted?: { column: number; descending: boolean };
  /** The selection runs from the anchor to the cursor. */
  private anchor: Cell = { row: 0, column: 0 };
  private cursor: Cell = { row: 0, column: 0 };
  private readonly numeric: boolean[];
  private readonly widths: number[];
  private readonly drawn = new Map<number, HTMLElement>();

  private readonly head = Object.assign(element('div', 'line heads'), { role: 'row' });
  private readonly body = Object.assign(element('div', 'lines'), { role: 'rowgroup' });
  private readonly table = Object.assign(element('div', 'grid', this.head, this.body), { role: 'grid', tabIndex: 0 });
  private readonly viewer = Object.assign(element('aside', 'viewer'), { hidden: true });
  readonly element = element('div', 'sheet', this.table, this.viewer);

  /** `classOf` may give a class to a cell, by its row as it was given. */
  constructor(
    private readonly data: Rows,
    private readonly classOf?: (row: unknown[], column: number) => string,
  ) {
    this.rows = data.rows;
    this.numeric = data.columns.map((_, i) => isNumeric(data.types?.[i] ?? '', this.valuesOf(i)));
    this.widths = data.columns.map((_, i) => Math.min(maxFirstWidth, this.fittedWidth(i)));
    this.table.ariaRowCount = String(data.rows.length + 1);
    this.table.ariaMultiSelectable = 'true';
    this.table.onscroll = () => this.drawRows();
    this.table.onkeydown = (event) => this.key(event);
    this.body.onmousedown = (event) => this.point(event, event.shiftKey);
    this.body.onmouseover = (event) => event.buttons === 1 && this.point(event, true);
    this.body.ondblclick = () => this.showViewer(true);
    this.body.style.height = `${data.rows.length * rowHeight}px`;
    new ResizeObserver(() => this.drawRows()).observe(this.table);
    this.drawHead();
  }

  /** The buttons for a bar above the grid. */
  tools(): HTMLElement[] {
    const copyAll = () => navigator.clipboard.writeText(tabSeparated([this.data.columns, ...this.rows]));
    return [
      button('tool', 'Read the selected cell whole (Enter)', () => this.showViewer(), 'View cell'),
      button('tool', 'Copy all rows, for a spreadsheet', copyAll, 'Copy all'),
    ];
  }

  private showViewer(shown = Boolean(this.viewer.hidden)): void {
    this.viewer.hidden = !shown;
    this.select(this.cursor, false);
  }

  private valuesOf(column: number): unknown[] {
    return this.rows.slice(0, measuredRows).map((row) => row[column]);
  }

  private fittedWidth(column: number): number {
    const lengths = this.valuesOf(column).map((value) => lineOf(value).length);
    const [name = '', type = ''] = [this.data.columns[column], this.data.types?.[column]];
    const longest = Math.max(name.length + 2, Math.min(type.length, 16), ...lengths);
    return Math.max(minWidth, Math.ceil(longest * characterWidth) + cellPadding);
  }

  private get indexWidth(): number {
    return Math.ceil(String(this.rows.length).length * characterWidth) + cellPadding;
  }

  private resize(column: number, width: number): void {
    this.widths[column] = Math.max(minWidth, width);
    this.table.style.setProperty('--columns', [this.indexWidth, ...this.widths].map((w) => `${w}px`).join(' '));
  }

  private drawHead(): void {
    const heads = this.data.columns.map((name, column) => {
      const order = this.sorted?.column === column ? (this.sorted.descending ? 'descending' : 'ascending') : 'none';
      const type = this.data.types?.[column] ?? '';
      const label = [element('span', 'name', name), element('span', 'type', type.toLowerCase())];
      const sort = button('sort', `${name} ${type}\nClick to sort`, () => this.sort(column), ...label);
      sort.tabIndex = -1;
      const head = element('div', this.numeric[column] ? 'number' : '', sort, this.handle(column));
      return Object.assign(head, { role: 'columnheader', ariaSort: order });
    });
    fill(this.head, [element('div', 'index'), ...heads]);
    this.resize(0, this.widths[0] ?? 0);
  }

  private handle(column: number): HTMLElement {
    const handle = Object.assign(element('div', 'handle'), { title: 'Drag to resize, or double-click to fit' });
    let grip = 0;
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      grip = event.clientX - (this.widths[column] ?? 0);
    };
    handle.onpointermove = (event) =>
      handle.hasPointerCapture(event.pointerId) && this.resize(column, event.clientX - grip);
    handle.ondblclick = () => this.resize(column, Math.min(maxFittedWidth, this.fittedWidth(column)));
    return handle;
  }

  /** Goes from ascending to descending, and then back to the query's own order. Nulls come last. */
  private sort(column: number): void {
    const again = this.sorted?.column === column;
    this.sorted = again && this.sorted?.descending ? undefined : { column, descending: again };
    const sign = again ? -1 : 1;
    const order = ({ [column]: a }: unknown[], { [column]: b }: unknown[]) =>
      a === null || b === null
        ? Number(a === null) - Number(b === null)
        : sign * compare(a, b, this.numeric[column] ?? false);
    this.rows = this.sorted ? this.data.rows.toSorted(order) : this.data.rows;
    this.drawn.clear();
    this.body.replaceChildren();
    this.drawHead();
    this.table.focus();
    this.select({ row: 0, column }, false);
  }

  private drawRows(): void {
    const first = Math.max(0, Math.floor(this.table.scrollTop / rowHeight) - spareRows);
    const end = Math.min(this.rows.length, first + Math.ceil(this.table.clientHeight / rowHeight) + 2 * spareRows);
    for (const [row, line] of this.drawn) {
      if (row < first || row >= end) {
        line.remove();
        this.drawn.delete(row);
      }
    }
    for (let row = end - 1; row >= first; row--) {
      const line = this.drawn.get(row) ?? this.body.insertBefore(this.line(row), this.drawn.get(row + 1) ?? null);
      this.drawn.set(row, line);
      for (const [column, cell] of [...line.children].slice(1).entries()) {
        cell.ariaSelected = String(this.isSelected(row, column));
        cell.id = row === this.cursor.row && column === this.cursor.column ? 'cursor' : '';
      }
    }
    this.table.setAttribute('aria-activedescendant', 'cursor');
  }

  private line(row: number): HTMLElement {
    const values = this.rows[row] ?? [];
    const cells = values.map((value, column) => {
      const classes = [value === null && 'null', this.numeric[column] && 'number', this.classOf?.(values, column)];
      const cell = Object.assign(element('div', classes.filter(Boolean).join(' '), lineOf(value)), {
        role: 'gridcell',
      });
      Object.assign(cell.dataset, { row, column });
      return cell;
    });
    const index = Object.assign(element('div', 'index', String(row + 1)), { role: 'rowheader' });
    index.dataset.row = String(row);
    const line = Object.assign(fill(element('div', 'line'), [index, ...cells]), {
      role: 'row',
      ariaRowIndex: String(row + 2),
    });
    line.style.top = `${row * rowHeight}px`;
    return line;
  }

  private range(of: keyof Cell): [first: number, last: number] {
    return [Math.min(this.anchor[of], this.cursor[of]), Math.max(this.anchor[of], this.cursor[of])];
  }

  private isSelected(row: number, column: number): boolean {
    const [[top, bottom], [left, right]] = [this.range('row'), this.range('column')];
    return top <= row && row <= bottom && left <= column && column <= right;
  }

  /** A click on a row's number selects the whole row. */
  private point({ target }: MouseEvent, extend: boolean): void {
    const { row, column } = (target as HTMLElement).dataset;
    if (row && !column) {
      this.anchor = { row: extend ? this.anchor.row : Number(row), column: this.widths.length - 1 };
    }
    if (row) {
      this.select({ row: Number(row), column: Number(column ?? 0) }, extend || !column);
    }
  }

  private select({ row, column }: Cell, extend: boolean): void {
    const within = (index: number, length: number) => Math.max(0, Math.min(length - 1, index));
    this.cursor = { row: within(row, this.rows.length), column: within(column, this.widths.length) };
    this.anchor = extend ? this.anchor : this.cursor;
    this.drawViewer();
    this.scrollToCursor();
    this.drawRows();
  }

  private scrollToCursor(): void {
    const { table, widths, cursor } = this;
    const top = cursor.row * rowHeight;
    const left = widths.slice(0, cursor.column).reduce((sum, width) => sum + width, 0);
    const right = left + (widths[cursor.column] ?? 0) + this.indexWidth;
    table.scrollTop = Math.min(top, Math.max(table.scrollTop, top + rowHeight + headHeight - table.clientHeight));
    table.scrollLeft = Math.min(left, Math.max(table.scrollLeft, right - table.clientWidth));
  }

  private drawViewer(): void {
    const { row, column } = this.cursor;
    const value = this.rows[row]?.[column];
    if (this.viewer.hidden || value === undefined) {
      fill(this.viewer, []);
      return;
    }
    const length = typeof value === 'string' ? ` · ${count([...value].length, 'character')}` : '';
    fill(this.viewer, [
      element(
        'header',
        'bar',
        element('strong', 'wrapping', this.data.columns[column]),
        element('span', 'faint', `row ${row + 1}${length}`),
        button('tool', 'Copy the value', () => navigator.clipboard.writeText(textOf(value)), 'Copy'),
        iconButton('tool', 'Close the viewer', () => this.showViewer(false), '✕'),
      ),
      Object.assign(element('pre', value === null ? 'null' : '', wholeOf(value)), { tabIndex: 0 }),
    ]);
  }

  /** One cell is copied as it is, and several as a spreadsheet pastes them. */
  private copySelection(): Promise<void> {
    const [[top, bottom], [left, right]] = [this.range('row'), this.range('column')];
    const rows = this.rows.slice(top, bottom + 1).map((row) => row.slice(left, right + 1));
    return navigator.clipboard.writeText(
      top === bottom && left === right ? textOf(rows[0]?.[0] ?? '') : tabSeparated(rows),
    );
  }

  private key(event: KeyboardEvent): void {
    const { row, column } = this.cursor;
    const [lastRow, lastColumn] = [this.rows.length - 1, this.widths.length - 1];
    const page = Math.max(1, Math.floor((this.table.clientHeight - headHeight) / rowHeight));
    const move = (row: number, column: number) => () => this.select({ row, column }, event.shiftKey);
    const widen = (by: number) => () => this.resize(column, (this.widths[column] ?? 0) + by);
    const selectAll = () => {
      this.anchor = { row: lastRow, column: lastColumn };
      this.select({ row: 0, column: 0 }, true);
    };
    const withControl = {
      c: () => this.copySelection(),
      a: selectAll,
      Home: move(0, 0),
      End: move(lastRow, lastColumn),
    };
    const alone = {
      ArrowUp: move(row - 1, column),
      ArrowDown: move(row + 1, column),
      ArrowLeft: move(row, column - 1),
      ArrowRight: move(row, column + 1),
      PageUp: move(row - page, column),
      PageDown: move(row + page, column),
      Home: move(row, 0),
      End: move(row, lastColumn),
      Enter: () => this.showViewer(),
      Escape: () => this.showViewer(false),
      s: () => this.sort(column),
      '+': widen(40),
      '-': widen(-40),
    };
    const actions: Record<string, () => unknown> = event.ctrlKey || event.metaKey ? withControl : alone;
    const action = event.altKey ? undefined : actions[event.key];
    if (action) {
      // VS Code would otherwise act on the key too.
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  }
}
