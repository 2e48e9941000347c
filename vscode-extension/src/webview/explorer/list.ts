// The list beside the graph. It holds all that the graph does, in an order that can be read and tabbed through.

import type { Column, ViewNode } from '../../views';
import { button, type Child, count, element, fill, iconButton, wrapping } from '../dom';
import { kindOf } from './card';
import { type Direction, describeUses, isLeaf, type Path, type Station } from './path';

/** What the list's buttons do. */
export interface ListActions {
  go(node: string, column?: string): void;
  pick(node: string): void;
  open?: { title: string; run(node: string, column?: string): void };
}

/** Lists with fewer entries need no filter. */
const minFiltered = 12;

/** The columns of a node, to choose one from, and its neighbours. */
export function nodeList(node: ViewNode, nodes: ViewNode[], actions: ListActions): Child[] {
  const column = ({ name, type, description }: Column) =>
    entry(
      name,
      button('pick', description ?? '', () => actions.go(node.id, name), wrapping('', name), typeOf(type)),
      openButton(actions, node.id, name),
    );
  const neighbour = ({ id, name, kind }: ViewNode) =>
    entry(
      name,
      button(`pick kind-${kind}`, '', () => actions.go(id), wrapping('dotted', name)),
      openButton(actions, id),
    );
  const parents = nodes.filter(({ id }) => node.parents.includes(id));
  const children = nodes.filter(({ parents }) => parents.includes(node.id));
  return withFilter(
    [
      element(
        'p',
        'summary faint',
        node.columns.length > 0 ? 'Pick a column to see all that it feeds.' : 'No column is known.',
      ),
    ],
    [
      section('Columns', node.columns.map(column)),
      node.open_because && element('p', 'summary faint', `There may be other columns: ${node.open_because}.`),
      section('Reads', parents.map(neighbour), node.parents.length),
      section('Read by', children.map(neighbour), node.children),
    ],
  );
}

/** Every node on a column's path, nearest first. */
export function pathList(path: Path, direction: Direction, actions: ListActions): Child[] {
  const [upstream, downstream] = [path.on('upstream'), path.on('downstream')];
  const item = (station: Station) => stationEntry(path, station, actions);
  const exposures = new Set([...path.on('start'), ...downstream].flatMap(({ node }) => node.exposures ?? []));
  const start = path.column(path.start);
  const inherited = start?.inherited_from ? ` (from ${start.inherited_from})` : '';
  return withFilter(
    [
      direction !== 'upstream' && element('p', 'summary strong', describeReach(downstream)),
      start?.description && element('p', 'summary faint clamped', start.description + inherited),
      start?.stop && stopNote(start),
    ],
    [
      section('Feeds', downstream.filter(({ columns }) => columns.length > 0).map(item)),
      section('Only join, filter or read it', downstream.filter(({ columns }) => columns.length === 0).map(item)),
      direction !== 'upstream' &&
        section(
          'Exposures on these',
          [...exposures]
            .sort()
            .map((name) => entry(name, element('div', 'pick kind-exposure', wrapping('dotted', name)))),
        ),
      section('Comes from', upstream.map(item)),
      direction !== 'downstream' &&
        upstream.length === 0 &&
        element('p', 'summary faint', 'It is made from no other column.'),
    ],
  );
}

function describeReach(stations: Station[]): string {
  const kinds = Map.groupBy(stations, ({ node }) => node.kind);
  const counts = [...kinds].map(([kind, all]) => count(all.length, kind.replaceAll('_', ' '), plurals[kind]));
  const leaves = stations.filter(isLeaf).length;
  if (stations.length === 0) {
    return 'Nothing in the project reads it.';
  }
  return `Reaches ${new Intl.ListFormat('en').format(counts)}${leaves > 0 ? `; ${count(leaves, 'is a leaf', 'are leaves')}` : ''}`;
}

const plurals: Record<string, string> = { analysis: 'analyses' };

function stationEntry(path: Path, station: Station, actions: ListActions): HTMLElement {
  const { node, columns } = station;
  const tag = isLeaf(station) ? 'leaf' : node.kind !== 'model' && kindOf(node);
  const head = button(`pick kind-${node.kind}`, 'Show how it is reached', () => actions.pick(node.id));
  fill(head, [wrapping('dotted strong', node.name), tag && element('span', 'tag', tag)]);
  const rows = columns.flatMap((column) => {
    const note = element('span', 'note', path.madeBy({ node: node.id, column: column.name }));
    const trace = () => actions.go(node.id, column.name);
    return [
      button('pick inner', `Trace ${column.name}`, trace, wrapping('', column.name), note),
      column.stop && stopNote(column),
    ];
  });
  const made = entry(
    [node.name, tag, ...columns.map(({ name }) => name)].join(' '),
    head,
    openButton(actions, node.id, columns[0]?.name),
    ...rows,
    station.uses.size > 0 && element('div', 'inner use', describeUses(station)),
  );
  Object.assign(made.dataset, { node: node.id, side: station.side });
  return made;
}

const stopNote = ({ stop }: Column) => element('p', 'stop', `The trace stops: ${stop}.`);

const typeOf = (type: string) => Object.assign(element('span', 'note type', type.toLowerCase()), { title: type });

function openButton({ open }: ListActions, node: string, column?: string): Child {
  return open && iconButton('open', open.title, () => open.run(node, column), '↗');
}

function entry(words: string, ...children: Child[]): HTMLElement {
  const made = element('li', '', ...children);
  made.dataset.words = words.toLowerCase();
  return made;
}

function section(title: string, entries: HTMLElement[], total = entries.length): Child {
  const counted = total > entries.length ? `${entries.length} of ${total}` : total.toLocaleString('en');
  const heading = element('h3', '', title, element('span', 'note', counted));
  return total > 0 && element('section', '', heading, fill(element('ul', ''), entries));
}

function withFilter(head: Child[], sections: Child[]): Child[] {
  const body = element('div', '', ...sections);
  const entries = [...body.querySelectorAll('li')];
  const none = Object.assign(element('p', 'summary faint', 'Nothing in this list matches.'), { hidden: true });
  const filter = Object.assign(element('input', 'tool filter'), {
    type: 'search',
    placeholder: 'Filter',
    ariaLabel: 'Filter',
  });
  filter.oninput = () => {
    for (const item of entries) {
      item.hidden = !item.dataset.words?.includes(filter.value.trim().toLowerCase());
    }
    none.hidden = entries.some((item) => !item.hidden);
  };
  return [...head, entries.length >= minFiltered && filter, body, none];
}
