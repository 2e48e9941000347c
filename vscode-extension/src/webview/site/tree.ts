import { element, fill, wrapping } from '../dom';
import type { OutlineNode } from './data';
import { nodeLink } from './parts';

interface Folder {
  folders: Map<string, Folder>;
  nodes: OutlineNode[];
  size: number;
  /** Made when its parent first opens. */
  element?: HTMLDetailsElement;
  drawn?: boolean;
}

export const kindTitles: Record<string, string> = {
  model: 'Models',
  source: 'Sources',
  seed: 'Seeds',
  snapshot: 'Snapshots',
  exposure: 'Exposures',
  metric: 'Metrics',
  semantic_model: 'Semantic models',
  cube: 'Cubes',
  analysis: 'Analyses',
  test: 'Singular tests',
  table: 'Outside the project',
};

const newFolder = (): Folder => ({ folders: new Map(), nodes: [], size: 0 });

/** A node's place in the tree: its kind, then its source or the folders of its file. */
function pathOf({ kind, name, file }: OutlineNode): string[] {
  const title = kindTitles[kind] ?? 'Other';
  if (kind === 'source') {
    return [title, name.split('.')[0] ?? ''];
  }
  return ['model', 'seed', 'snapshot', 'analysis', 'test'].includes(kind)
    ? [title, ...file.split('/').slice(1, -1)]
    : [title];
}

/** Tree lists every node by kind and folder. A folder's entries are made when it first opens. */
export class Tree {
  readonly element = Object.assign(element('nav', 'tree'), { id: 'tree', ariaLabel: 'Project' });
  private readonly root = newFolder();
  private readonly links = new Map<OutlineNode, HTMLElement>();
  private current?: HTMLElement;

  constructor(nodes: OutlineNode[]) {
    for (const title of Object.values(kindTitles)) {
      this.root.folders.set(title, newFolder());
    }
    for (const node of nodes) {
      let folder = this.root;
      for (const name of pathOf(node)) {
        const inner = folder.folders.get(name) ?? newFolder();
        folder.folders.set(name, inner);
        folder = inner;
        folder.size++;
      }
      folder.nodes.push(node);
    }
    fill(this.element, this.foldersOf([...this.root.folders].filter(([, { size }]) => size > 0)));
  }

  /** Opens the folders of one kind. */
  open(kind: string): void {
    this.expand(this.root.folders.get(kindTitles[kind] ?? 'Other'))?.element?.scrollIntoView({ block: 'nearest' });
  }

  /** Opens the folders above a node and marks it, or with no node, clears the mark. */
  mark(node?: OutlineNode): void {
    this.current?.removeAttribute('aria-current');
    if (node) {
      pathOf(node).reduce<Folder | undefined>((folder, name) => this.expand(folder?.folders.get(name)), this.root);
      this.current = this.links.get(node);
      this.current?.setAttribute('aria-current', 'page');
      this.current?.scrollIntoView({ block: this.element.contains(document.activeElement) ? 'nearest' : 'center' });
    }
  }

  private foldersOf(folders: [string, Folder][]): HTMLElement[] {
    return folders.map(([name, folder]) => {
      const summary = element(
        'summary',
        '',
        wrapping('', name),
        element('span', 'note', folder.size.toLocaleString('en')),
      );
      const details = element('details', '', summary);
      details.ontoggle = () => details.open && this.expand(folder);
      folder.element = details;
      return details;
    });
  }

  private expand(folder?: Folder): Folder | undefined {
    if (folder?.element && !folder.drawn) {
      folder.drawn = true;
      const inner = this.foldersOf([...folder.folders].sort(([a], [b]) => a.localeCompare(b)));
      const links = folder.nodes.map((node) => {
        // A source's folder has the first part of its name.
        const made = nodeLink(node.kind === 'source' ? { ...node, name: node.name.replace(/^[^.]*\./, '') } : node);
        this.links.set(node, made);
        return made;
      });
      folder.element.append(fill(element('div', ''), inner.concat(links)));
    }
    folder?.element?.toggleAttribute('open', true);
    return folder;
  }
}
