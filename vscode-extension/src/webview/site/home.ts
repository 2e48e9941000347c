// The first page.

import { button, type Child, count, element } from '../dom';
import type { Project } from './data';
import { link, nodeLink, prose, section } from './parts';
import { kindTitles } from './tree';

const maxListed = 10;

export function homePage(project: Project, browse: (kind: string) => void): Child[] {
  const { nodes, overview } = project.outline;
  const byKind = Map.groupBy(nodes, ({ kind }) => kind);
  const tiles = Object.entries(kindTitles).map(([kind, title]) => {
    const total = byKind.get(kind)?.length;
    const number = element('strong', '', total?.toLocaleString('en'));
    return (
      total !== undefined &&
      button(`tile kind-${kind}`, '', () => browse(kind), number, element('span', 'dotted', title))
    );
  });
  const readers = (number: number) => project.childrenOf(number).length;
  const mostRead = [...nodes.keys()]
    .filter((number) => readers(number) > 0)
    .sort((a, b) => readers(b) - readers(a))
    .slice(0, maxListed)
    .map((number) =>
      element(
        'li',
        '',
        nodeLink(project.node(number)),
        element('span', 'note readers', count(readers(number), 'reader')),
      ),
    );
  return [
    element('div', 'tiles', ...tiles),
    element('p', 'faint', 'Press / to search, or ', link('', { lineage: true }, 'explore the graph'), '.'),
    prose(overview),
    mostRead.length > 0 && section('Most read', undefined, element('ul', 'nodes', ...mostRead)),
  ];
}
