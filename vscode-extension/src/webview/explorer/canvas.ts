import { element, fill, iconButton } from '../dom';
import { Card, type CardContent } from './card';
import { bounds, curve, layOut, overlap, type Point } from './layout';
import { Viewport } from './viewport';

/** A line between two cards, at their heads or at rows of theirs. */
export interface Line {
  from: { node: string; column?: string };
  to: { node: string; column?: string };
}

/** With more cards than this, only those in sight are in the document. */
const maxIdleCards = 400;

/** Canvas draws cards and the lines between them, in a frame that pans and zooms. */
export class Canvas {
  private cards = new Map<string, Card>();
  private routes = new Map<Line, Point[]>();
  private focus = '';
  private picked?: Card;
  private culling = false;

  private readonly lines = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  private readonly deck = element('div', '');
  private readonly content = element('div', 'content', this.lines, this.deck);
  private readonly frame = Object.assign(element('div', 'frame', this.content), {
    tabIndex: 0,
    role: 'group',
    ariaLabel: 'Graph. The arrow keys move it, and + and - zoom.',
  });
  private readonly viewport = new Viewport(this.frame, this.content, () => this.cullSoon());

  readonly element = element(
    'div',
    'canvas',
    this.frame,
    element(
      'div',
      'zoom joined',
      iconButton('tool', 'Zoom out', () => this.viewport.zoomBy(0.8), '−'),
      iconButton('tool', 'Zoom in', () => this.viewport.zoomBy(1.25), '+'),
      iconButton('tool', 'Fit the whole graph', () => this.fit(''), 'Fit'),
    ),
  );

  constructor() {
    new ResizeObserver(() => (this.viewport.touched ? this.cullSoon() : this.fit(this.focus))).observe(this.frame);
  }

  /** Lays everything out. With `stay`, the focus keeps its place on screen. */
  draw(contents: CardContent[], lines: Line[], focus: string, stay: boolean): void {
    const before = this.cards.get(focus)?.box;
    const family = getComputedStyle(document.body).fontFamily;
    this.cards = new Map(contents.map((content) => [content.node.id, new Card(content, family)]));
    const edges = lines.flatMap((line) => {
      const [from, to] = [line.from, line.to].map(({ node, column }) => this.cards.get(node)?.port(column));
      return from && to && from.box !== to.box ? [{ from, to, line }] : [];
    });
    const boxes = [...this.cards.values()].map(({ box }) => box);
    this.routes = new Map([...layOut(boxes, edges)].map(([{ line }, points]) => [line, points]));
    this.focus = focus;
    this.pick();
    const after = this.cards.get(focus)?.box;
    if (stay && before && after) {
      this.viewport.hold(before, after);
    } else {
      this.fit(focus);
    }
    this.cull();
  }

  /** Marks a card and some lines, or with no arguments, none. */
  pick(node = '', lines = new Set<Line>()): void {
    this.picked?.element.classList.remove('picked');
    this.picked = this.cards.get(node);
    this.picked?.element.classList.add('picked');
    this.content.classList.toggle('picking', lines.size > 0);
    // One path of each class draws thousands of lines at little cost.
    const paths = new Map<string, string>();
    for (const [line, points] of this.routes) {
      const kind = line.to.column === undefined ? 'plain' : line.to.column ? 'flow' : 'use';
      const className = lines.has(line) ? `${kind} picked` : kind;
      paths.set(className, (paths.get(className) ?? '') + curve(points));
    }
    fill(
      this.lines,
      [...paths].map(([className, d]) => {
        const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
        path.setAttribute('class', className);
        path.setAttribute('d', d);
        return path;
      }),
    );
  }

  /** Shows all that can be read around a node, or with '', everything. */
  fit(around: string): void {
    if (this.cards.size > 0) {
      this.viewport.fit(bounds([...this.cards.values()].map(({ box }) => box)), this.cards.get(around)?.box);
    }
  }

  private cullSoon(): void {
    if (this.cards.size > maxIdleCards && !this.culling) {
      this.culling = true;
      requestAnimationFrame(() => this.cull());
    }
  }

  private cull(): void {
    this.culling = false;
    const { visible } = this.viewport;
    const shown = [...this.cards.values()].filter(
      ({ box }) => this.cards.size <= maxIdleCards || overlap(box, visible),
    );
    // Cards that stay are left in place, since moving one would end a drag that began on it.
    const wanted = new Set<Element>(shown.map((card) => card.element));
    for (const card of [...this.deck.children]) {
      wanted.delete(card) || card.remove();
    }
    for (const card of wanted) {
      this.deck.append(card);
    }
  }
}
