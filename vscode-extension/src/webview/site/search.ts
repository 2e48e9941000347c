// Searches a site, ranking as analysis/lineage/search.go does for the panel.

import type { Match, Matches } from '../../views';
import type { LoadedNode, Project } from './data';

const maxMatches = 50;
const [sameName, nameStarts, inName, inDescription, noMatch] = [0, 1, 2, 3, 4];

interface Candidate extends Match {
  /** In lower case: the node's name, the column's or '', and the description. */
  owner: string;
  own: string;
  text: string;
}

/** Search finds the nodes and columns that have every word of a query in their name or their own description. */
export class Search {
  private candidates?: Candidate[];

  constructor(private readonly project: Project) {}

  async find(query: string): Promise<Matches> {
    // Focusing the empty box starts the loading, which then goes on while the user types.
    this.candidates ??= (await Promise.all(this.project.outline.nodes.map((_, i) => this.project.load(i)))).flatMap(
      candidatesOf,
    );
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const byRank: Candidate[][] = [[], [], [], []];
    for (const candidate of words.length > 0 ? this.candidates : []) {
      byRank[rank(words, candidate)]?.push(candidate);
    }
    let best: Match[] = [];
    for (const matches of byRank) {
      if (best.length < maxMatches) {
        matches.sort((a, b) => a.own.length - b.own.length || a.name.length - b.name.length);
        best = best.concat(matches.slice(0, maxMatches - best.length));
      }
    }
    return { best, total: byRank.reduce((sum, matches) => sum + matches.length, 0) };
  }
}

function candidatesOf({ id: node, name, kind, description, columns, texts }: LoadedNode): Candidate[] {
  const owner = name.toLowerCase();
  const candidate = (column: string | undefined, text = 0): Candidate => {
    const description = texts[text]?.text ?? '';
    return {
      node,
      name,
      kind,
      column,
      description,
      owner,
      own: column?.toLowerCase() ?? '',
      text: description.toLowerCase(),
    };
  };
  return [
    candidate(undefined, description),
    ...columns.map((column) => candidate(column.name, column.inherited_from ? 0 : column.description)),
  ];
}

function rank(words: string[], { owner, own: column, text }: Candidate): number {
  const typed = words.at(-1) ?? '';
  // The query must end in a column's name, or a node's name would find all its columns.
  const [own, last] = column ? [column, typed.slice(typed.lastIndexOf('.') + 1)] : [owner, typed];
  const inWhole = (word: string) => (column ? `${owner}.${column}` : owner).includes(word);
  if (own.includes(last) && words.every(inWhole)) {
    return own === last ? sameName : own.startsWith(last) ? nameStarts : inName;
  }
  const described = (word: string) => text.includes(word);
  return words.some(described) && words.every((word) => described(word) || inWhole(word)) ? inDescription : noMatch;
}
