import type { ViewNode } from '../../views';
import { button, element, iconButton } from '../dom';
import type { Box, Port } from './layout';

// explorer.css has the same sizes.
const headHeight = 40;
const rowHeight = 20;
const fonts = { name: '600 13px', row: '600 12px', note: '11px' };
const padding = 26;
const openWidth = 18;

/** A row of a card: a column, or with an empty name, what the node does with a column that it does not hand on. */
export interface Row {
  column: string;
  note: string;
  chosen?: boolean;
}

/** What a card shows, and what its buttons do. */
export interface CardContent {
  node: ViewNode;
  fact: string;
  rows: Row[];
  classes: string[];
  /** How many neighbours are not drawn. */
  hidden?: { upstream: number; downstream: number };
  pick(): void;
  trace(column: string): void;
  open?: { title: string; run(): void };
}

export const kindOf = (node: Pick<ViewNode, 'kind' | 'materialized'>) =>
  node.kind === 'table' ? 'outside the project' : (node.materialized ?? node.kind).replaceAll('_', ' ');

const ruler = document.createElement('canvas').getContext('2d');

function widthOf(text: string, font: string, family: string): number {
  if (!ruler || !text) {
    return 0;
  }
  ruler.font = `${font} ${family}`;
  return ruler.measureText(text).width;
}

/** Card draws one node, as wide as its longest name. */
export class Card {
  readonly box: Box;
  private readonly ports = new Map<string | undefined, Port>();
  private drawn?: HTMLElement;

  constructor(
    private readonly content: CardContent,
    family: string,
  ) {
    const { node, fact, rows } = content;
    const widest = rows.reduce(
      (most, row) =>
        Math.max(most, widthOf(row.column, fonts.row, family) + 10 + widthOf(row.note, fonts.note, family)),
      Math.max(
        widthOf(node.name, fonts.name, family) + openWidth,
        widthOf(`${kindOf(node)} · ${fact}`, fonts.note, family),
      ),
    );
    this.box = { x: 0, y: 0, width: Math.ceil(widest) + padding, height: headHeight + rowHeight * rows.length };
    this.ports.set(undefined, { box: this.box, down: headHeight / 2 });
    for (const [i, row] of rows.entries()) {
      this.ports.set(row.column, { box: this.box, down: headHeight + (i + 0.5) * rowHeight });
    }
  }

  /** Where an edge meets the card: at a row, or with no column, at its head. */
  port(column?: string): Port | undefined {
    return this.ports.get(column);
  }

  /** The card's element, which is made when it is first needed. */
  get element(): HTMLElement {
    this.drawn ??= this.draw();
    return this.drawn;
  }

  private draw(): HTMLElement {
    const { node, fact, rows, classes, hidden, pick, open } = this.content;
    const about = [node.file, node.description].filter(Boolean).join('\n');
    const facts = element('span', 'facts', [kindOf(node), fact].filter(Boolean).join(' · '));
    const card = element(
      'section',
      ['card', `kind-${node.kind}`, ...classes].join(' '),
      button('head', about, pick, element('span', 'name', node.name), facts),
      open && iconButton('open', open.title, open.run, '↗'),
      ...rows.map((row) => this.row(row)),
    );
    for (const [side, number] of Object.entries(hidden ?? {})) {
      if (number > 0) {
        card.append(button(`more ${side}`, `${number} more ${side}`, pick, `+${number}`));
      }
    }
    // The list beside the graph is the keyboard's way to all of this.
    for (const control of card.querySelectorAll('button')) {
      control.tabIndex = -1;
    }
    card.dataset.node = node.id;
    Object.assign(card.style, { left: `${this.box.x}px`, top: `${this.box.y}px`, width: `${this.box.width}px` });
    return card;
  }

  private row({ column, note, chosen }: Row): HTMLElement {
    const label = [element('span', 'column', column), element('span', 'note', note)];
    return column
      ? button(chosen ? 'row chosen' : 'row', `Trace ${column}`, () => this.content.trace(column), ...label)
      : element('div', 'row use', note);
  }
}
