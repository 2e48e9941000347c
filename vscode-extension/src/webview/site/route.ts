// The address of each page. All of it is after the #, so a site works from any folder, and from disk.

import { defaults, type Place } from '../explorer/explorer';

/** Route is a page: the first one when the node is '', or a node's details or lineage. */
export interface Route extends Place {
  lineage: boolean;
}

export function addressOf(route: Partial<Route>): string {
  const { node, column, lineage, depth, direction } = { ...defaults, ...route };
  const query = new URLSearchParams({
    ...(column && { column }),
    ...(lineage && !column && depth !== defaults.depth && { depth: String(depth) }),
    ...(lineage && column && direction !== defaults.direction && { direction }),
  });
  return `#/${encodeURIComponent(node ?? '')}${lineage ? '/lineage' : ''}${query.size > 0 ? `?${query}` : ''}`;
}

export function routeOf(address: string): Route {
  const [path = '', search] = address.split('?');
  const [, node = '', tab] = path.split('/');
  const query = new URLSearchParams(search);
  const direction = query.get('direction');
  return {
    // Unlike decodeURIComponent, this takes an address that was cut short.
    node: new URLSearchParams(`node=${node}`).get('node') ?? '',
    lineage: tab === 'lineage',
    column: query.get('column') ?? undefined,
    depth: Math.min(100, Number(query.get('depth')) || defaults.depth),
    direction: direction === 'upstream' || direction === 'downstream' ? direction : defaults.direction,
  };
}
