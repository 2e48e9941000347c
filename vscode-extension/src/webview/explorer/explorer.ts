import type { View, ViewNode } from '../../views';
import { button, type Child, count, element, fill, wrapping } from '../dom';
import { Canvas } from './canvas';
import type { CardContent } from './card';
import './explorer.css';
import { type ListActions, nodeList, pathList } from './list';
import { type Direction, describeUses, isLeaf, Path } from './path';

/** Place is what the explorer looks at: the nodes around a node, or the path of one of its columns. */
export interface Place {
  node: string;
  column?: string;
  depth: number;
  direction: Direction;
}

/** Host is what the explorer runs in: VS Code's panel, or a page. */
export interface Host {
  /** Fetches the view of a place, and then calls show. */
  go(place: Place): void;
  /** Opens a node's file or page. */
  open?: ListActions['open'];
}

export const defaults = { depth: 2, direction: 'both' } as const;
const depths = [1, 2, 3, 5, 10, 100];
const directions: [Direction, string][] = [
  ['upstream', 'Upstream'],
  ['both', 'Both'],
  ['downstream', 'Downstream'],
];

/** Explorer draws a view as a graph, with a list beside it. */
export class Explorer {
  place: Place = { node: '', ...defaults };
  private drawn = { place: '', view: '' };
  private path?: Path;
  private picked = '';

  private readonly canvas = new Canvas();
  private readonly controls = element('div', 'controls');
  private readonly list = Object.assign(element('aside', 'list'), { ariaLabel: 'The same, as a list' });
  private readonly actions: ListActions;
  readonly element: HTMLElement;

  constructor(
    private readonly host: Host,
    searchBox?: HTMLElement,
  ) {
    this.actions = {
      go: (node, column) => this.go({ node, column }),
      pick: (node) => this.pick(node, true),
      open: host.open,
    };
    const bar = element('div', 'bar', this.controls, searchBox);
    this.element = element('div', 'explorer', bar, this.canvas.element, this.list);
  }

  go(change: Partial<Place>): void {
    this.place = { ...this.place, ...change };
    this.host.go(this.place);
  }

  /** Shows a message in place of a view. */
  say(message: string): void {
    this.drawn = { place: '', view: '' };
    this.canvas.draw([], [], '', false);
    fill(this.controls, []);
    fill(this.list, [element('p', 'summary faint', message)]);
  }

  /** Draws a view. One with no focus is all of a small project. */
  show(view: View): void {
    this.place = { ...this.place, node: view.focus, column: view.column || undefined };
    const drawn = { place: JSON.stringify(this.place), view: JSON.stringify(view) };
    const stay = drawn.place === this.drawn.place;
    if (stay && drawn.view === this.drawn.view) {
      return;
    }
    this.drawn = drawn;
    this.picked = '';
    const hadFocus =
      this.element.contains(document.activeElement) && !(document.activeElement instanceof HTMLInputElement);
    const scrolled = stay ? this.list.scrollTop : 0;
    const focus = view.nodes.find(({ id }) => id === view.focus);
    this.path = view.column ? new Path(view, this.place.direction) : undefined;
    this.path ? this.drawPath(this.path, stay) : this.drawAround(view, focus, stay);
    fill(this.controls, focus ? this.controlsOf(focus) : []);
    this.list.scrollTop = scrolled;
    // The button that led here is gone, and the keyboard must not be sent back to the top of the page.
    if (hadFocus && document.hasFocus()) {
      this.list.tabIndex = -1;
      this.list.focus({ preventScroll: true });
    }
  }

  private drawAround({ nodes }: View, focus: ViewNode | undefined, stay: boolean): void {
    const shown = new Set(nodes.map(({ id }) => id));
    const lines = nodes.flatMap(({ id, parents }) =>
      parents.filter((parent) => shown.has(parent)).map((parent) => ({ from: { node: parent }, to: { node: id } })),
    );
    const linesFrom = Map.groupBy(lines, ({ from }) => from.node);
    const cards = nodes.map((node) => ({
      ...this.cardOf(node),
      fact: node.columns.length > 0 ? count(node.columns.length, 'column') : '',
      hidden: {
        upstream: node.parents.filter((parent) => !shown.has(parent)).length,
        downstream: node.children - (linesFrom.get(node.id)?.length ?? 0),
      },
      pick: () => this.go({ node: node.id }),
    }));
    this.canvas.draw(cards, lines, focus?.id ?? '', stay);
    const hint = element('p', 'summary faint', 'Pick a model to list its columns.');
    fill(this.list, focus ? nodeList(focus, nodes, this.actions) : [hint]);
  }

  private drawPath(path: Path, stay: boolean): void {
    const cards = [...path.stations.values()].map((station) => {
      const { node, side, columns } = station;
      const rows = columns.map(({ name: column }) => ({
        column,
        note: path.madeBy({ node: node.id, column }),
        chosen: side === 'start' && column === path.start.column,
      }));
      return {
        ...this.cardOf(node),
        fact: isLeaf(station) ? 'leaf' : '',
        rows: station.uses.size > 0 ? [...rows, { column: '', note: describeUses(station) }] : rows,
        pick: () => this.pick(node.id, false),
      };
    });
    this.canvas.draw(cards, path.edges, path.start.node, stay);
    fill(this.list, pathList(path, this.place.direction, this.actions));
  }

  private cardOf(node: ViewNode): Omit<CardContent, 'fact' | 'pick'> {
    const { open } = this.host;
    return {
      node,
      rows: [],
      classes: node.id === this.place.node ? ['focus'] : [],
      trace: (column) => this.go({ node: node.id, column }),
      open: open && { title: open.title, run: () => open.run(node.id) },
    };
  }

  /** Marks a node of the path and the routes to it, in the graph and in the list. Picking it again clears the mark. */
  private pick(node: string, fromList: boolean): void {
    this.picked = this.picked === node ? '' : node;
    this.canvas.pick(this.picked, this.path?.routesTo(this.picked));
    this.list.querySelector('.picked')?.classList.remove('picked');
    const entry = this.list.querySelector(`li[data-node="${CSS.escape(this.picked)}"]`);
    entry?.classList.add('picked');
    fromList ? this.canvas.fit(node) : entry?.scrollIntoView({ block: 'nearest' });
  }

  private controlsOf(focus: ViewNode): Child[] {
    const { column, depth, direction } = this.place;
    if (!column) {
      const options = depths.map((n) => new Option(`Depth ${n}`, String(n), false, n === depth));
      const select = Object.assign(element('select', 'tool', ...options), { ariaLabel: 'Depth' });
      select.onchange = () => this.go({ depth: Number(select.value) });
      return [element('h2', '', wrapping('', focus.name)), select];
    }
    const back = button('link', 'Back to the model and its columns', () => this.go({ column: undefined }));
    const choices = directions.map(([value, label]) =>
      Object.assign(
        button('tool', '', () => this.go({ direction: value }), label),
        { ariaPressed: String(value === direction) },
      ),
    );
    return [
      element('h2', '', fill(back, [wrapping('', focus.name)]), wrapping('', `.${column}`)),
      element('div', 'joined', ...choices),
    ];
  }
}
