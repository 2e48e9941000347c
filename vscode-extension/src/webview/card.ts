import type { Column, ViewNode } from '../protocol';
import { button, element } from './dom';
import type { Box, Point } from './layout';

// lineage.css has the same sizes.
const width = 200;
const headHeight = 42;
const rowHeight = 20;

/** What a card shows, and what its buttons do. */
export interface CardState {
  open: boolean;
  /** The columns on the lit path, which show even when the card is closed. */
  lit: Set<string>;
  chosen?: string;
  classes: string[];
  hiddenParents: number;
  hiddenChildren: number;
  toggle(): void;
  centre(): void;
  choose(column: string): void;
  visit?(column?: string): void;
}

/** Card draws one node. */
export class Card {
  readonly box: Box;
  private readonly columns: Column[];
  private readonly note?: string;

  constructor(
    private readonly node: ViewNode,
    private readonly state: CardState,
  ) {
    this.columns = node.columns.filter(({ name }) => state.open || state.lit.has(name));
    this.note = state.open ? node.open_because : undefined;
    this.box = { x: 0, y: 0, width, height: headHeight + rowHeight * (this.columns.length + (this.note ? 1 : 0)) };
  }

  /** Where an edge meets the card: at its head, or at a column. */
  port(side: 'left' | 'right', column?: string): Point {
    const row = this.columns.findIndex(({ name }) => name === column);
    const down = row < 0 ? headHeight / 2 : headHeight + (row + 0.5) * rowHeight;
    return { x: this.box.x + (side === 'left' ? 0 : width), y: this.box.y + down };
  }

  draw(): HTMLElement {
    const { node, state } = this;
    const card = element('section', ['card', node.kind, ...state.classes].join(' '), this.head());
    card.append(...this.columns.map((column) => this.row(column)));
    if (this.note) {
      card.append(Object.assign(element('div', 'row note', 'may have other columns'), { title: this.note }));
    }
    for (const [side, count] of [
      ['up', state.hiddenParents],
      ['down', state.hiddenChildren],
    ] as const) {
      if (count > 0) {
        card.append(button(`more ${side}`, `${count} more ${side}stream`, state.centre, `+${count}`));
      }
    }
    card.dataset.node = node.id;
    Object.assign(card.style, { left: `${this.box.x}px`, top: `${this.box.y}px` });
    return card;
  }

  private head(): HTMLElement {
    const { node, state } = this;
    const about = [node.name, node.file, node.description].filter(Boolean).join('\n');
    const count = `${node.columns.length} ${node.columns.length === 1 ? 'column' : 'columns'}`;
    const toggle = button('toggle', 'Show or hide the columns', state.toggle, `${count} ${state.open ? '▾' : '▸'}`);
    toggle.ariaExpanded = String(state.open);
    const kind = element('span', '', node.materialized ?? node.kind.replace('_', ' '));
    return element(
      'header',
      '',
      button('name', about, () => (state.visit ?? state.centre)(), node.name),
      element('div', 'facts', kind, node.columns.length > 0 || node.open_because ? toggle : ''),
    );
  }

  private row({ name, type, description }: Column): HTMLElement {
    const { lit, chosen, choose, visit } = this.state;
    const label = [element('span', 'column', name), element('span', 'type', type.toLowerCase())];
    const row = element(
      'div',
      'row',
      button('pick', [name, description].join('\n').trim(), () => choose(name), ...label),
    );
    row.classList.toggle('lit', lit.has(name));
    row.classList.toggle('chosen', chosen === name);
    if (visit) {
      row.append(button('visit', 'Go to the definition', () => visit(name), '↗'));
    }
    return row;
  }
}
