import type { View, ViewNode } from '../protocol';
import { Card } from './card';
import { button, element, svgElement } from './dom';
import { type ColumnEdge, type ColumnName, Graph, maxCards } from './graph';
import { bounds, curve, type Edge, type Layout, type Point } from './layout';
import './lineage.css';
import { Viewport } from './viewport';

/** Host is what the view runs in. A page that holds the whole graph needs to do neither thing. */
export interface Host {
  layout: Layout;
  /** Fetches the graph around another node. */
  centre?(node: string, depth: number): void;
  /** Opens the text that defines a node or a column. */
  visit?(node: string, column?: string): void;
}

const depths = [1, 2, 3, 5, 10, 100];

/** LineageView draws the nodes around a focus as cards, and one column's path through them. */
export class LineageView {
  private graph = new Graph([]);
  private received = '';
  private focus = '';
  private depth = 3;
  private chosen?: ColumnName;
  private readonly opened = new Set<string>();
  private cards = new Map<string, Card>();

  private readonly content = element('div', 'content');
  private readonly frame = element('main', 'frame', this.content);
  private readonly viewport = new Viewport(this.frame, this.content);
  private readonly names = Object.assign(element('datalist', ''), { id: 'names' });
  private readonly caption = element('span', 'caption faint', 'Open a model to see its lineage.');

  constructor(private readonly host: Host) {
    document.body.append(this.toolbar(), this.frame, this.names);
    new ResizeObserver(() => this.fit()).observe(this.frame);
  }

  show(view: View): void {
    const received = JSON.stringify(view);
    if (received === this.received) {
      return;
    }
    this.received = received;
    this.graph = new Graph(view.nodes);
    this.names.replaceChildren(...view.nodes.map(({ name }) => new Option(name)));
    if (view.column) {
      this.chosen = { node: view.focus, column: view.column };
    }
    const focus = view.focus || (view.nodes.length > maxCards ? this.graph.hub() : '');
    const moved = focus !== this.focus || this.cards.size === 0;
    this.focus = focus;
    this.draw(focus);
    if (moved) {
      this.fit();
    }
  }

  private toolbar(): HTMLElement {
    const search = Object.assign(element('input', 'tool'), { type: 'search', placeholder: 'Find a model' });
    search.setAttribute('list', this.names.id);
    search.onchange = () => this.find(search.value);
    const depth = element(
      'select',
      'tool',
      ...depths.map((n) => new Option(`Depth ${n}`, String(n), false, n === this.depth)),
    );
    depth.ariaLabel = 'Depth';
    depth.onchange = () => {
      this.depth = Number(depth.value);
      this.centre(this.focus);
    };
    return element(
      'nav',
      'bar',
      search,
      depth,
      this.caption,
      button('tool', 'Zoom out', () => this.viewport.zoomBy(0.8), '−'),
      button('tool', 'Zoom in', () => this.viewport.zoomBy(1.25), '+'),
      button('tool', 'Show the whole graph', () => this.fit(''), 'Fit'),
    );
  }

  private find(typed: string): void {
    const nodes = [...this.graph.nodes.values()];
    const found =
      nodes.find(({ name }) => name === typed) ??
      nodes.find(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
    if (typed && found) {
      this.centre(found.id);
    }
  }

  private centre(node: string): void {
    this.focus = node;
    this.received = '';
    this.draw(node);
    this.fit();
    this.host.centre?.(node, this.depth);
  }

  private fit(around = this.focus): void {
    if (this.cards.size > 0) {
      this.viewport.fit(bounds([...this.cards.values()].map((card) => card.box)), this.cards.get(around)?.box);
    }
  }

  /** Lays everything out again, keeping the anchor's card where it is on screen. */
  private draw(anchor: string): void {
    const before = this.cards.get(anchor)?.box;
    const chosen = this.chosen && this.graph.column(this.chosen) ? this.chosen : undefined;
    const nodes = this.graph.around(this.focus, this.depth);
    const shown = new Set(nodes.map(({ id }) => id));
    const path = chosen ? this.graph.path(chosen) : [];
    const lit = [...path.flatMap(({ from, to }) => [from, to]), ...(chosen ? [chosen] : [])];
    this.cards = new Map(nodes.map((node) => [node.id, this.card(node, shown, lit)]));
    const edges: Edge[] = nodes.flatMap(({ id, parents }) =>
      parents.filter((from) => shown.has(from) && from !== id).map((from) => ({ from, to: id, bends: [] })),
    );
    this.host.layout(new Map([...this.cards].map(([id, card]) => [id, card.box])), edges);
    this.content.classList.toggle('tracing', chosen !== undefined);
    this.content.replaceChildren(this.lines(edges, path), ...[...this.cards.values()].map((card) => card.draw()));
    this.caption.textContent = this.describe(chosen);
    this.caption.title = this.caption.textContent;
    const after = this.cards.get(anchor)?.box;
    if (before && after) {
      this.viewport.hold(before, after);
    }
  }

  private card(node: ViewNode, shown: Set<string>, lit: ColumnName[]): Card {
    const { id } = node;
    const { visit } = this.host;
    const chosen = this.chosen?.node === id ? this.chosen.column : undefined;
    const litHere = new Set(lit.filter((name) => name.node === id).map(({ column }) => column));
    return new Card(node, {
      open: this.opened.has(id),
      lit: litHere,
      chosen,
      classes: [id === this.focus ? 'focus' : '', litHere.size > 0 ? 'on-path' : ''],
      hiddenParents: node.parents.filter((parent) => !shown.has(parent)).length,
      hiddenChildren: node.children - this.graph.childrenOf(id).filter((child) => shown.has(child)).length,
      centre: () => this.centre(id),
      visit: visit && ((column) => visit(id, column)),
      toggle: () => {
        this.opened.delete(id) || this.opened.add(id);
        this.draw(id);
      },
      choose: (column) => {
        this.chosen = column === chosen ? undefined : { node: id, column };
        this.draw(id);
      },
    });
  }

  private lines(edges: Edge[], path: ColumnEdge[]): SVGElement {
    const svg = svgElement('svg', {});
    const bends = new Map(edges.map((edge) => [`${edge.from}\n${edge.to}`, edge.bends]));
    const add = (className: string, from: Partial<ColumnName>, to: Partial<ColumnName>, label?: string) => {
      const start = this.cards.get(from.node ?? '')?.port('right', from.column);
      const end = this.cards.get(to.node ?? '')?.port('left', to.column);
      if (start && end) {
        const points: Point[] = [start, ...(bends.get(`${from.node}\n${to.node}`) ?? []), end];
        svg.append(svgElement('path', { class: className, d: curve(points) }));
        if (label) {
          svg.appendChild(svgElement('text', { x: String(end.x - 4), y: String(end.y - 5) })).textContent = label;
        }
      }
    };
    for (const { from, to } of edges) {
      add('edge', { node: from }, { node: to });
    }
    for (const { from, to, kind } of path) {
      add('edge lit', from, to, kind === 'DIRECT' ? undefined : kind.toLowerCase());
    }
    return svg;
  }

  private describe(chosen?: ColumnName): string {
    const column = chosen && this.graph.column(chosen);
    if (!column) {
      return 'Open a card, and click a column to light its path.';
    }
    const name = `${this.graph.nodes.get(chosen.node)?.name}.${column.name}`;
    return [name, column.description, column.stop && `The trace stops: ${column.stop}`].filter(Boolean).join(' · ');
  }
}
