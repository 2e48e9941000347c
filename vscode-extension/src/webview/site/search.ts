// Searches a site, ranking as analysis/lineage/search.go does for the panel.

import type { Match, Matches } from '../../views';
import type { Project } from './data';

const maxMatches = 50;
const [sameName, nameStarts, inName, inDescription, noMatch] = [0, 1, 2, 3, 4];

/** Search finds the nodes and columns that have every word of a query in their name or their own description. */
export class Search {
  /** The descriptions in lower case. */
  private lowered?: string[];

  constructor(private readonly project: Project) {}

  async find(query: string): Promise<Matches> {
    // Focusing the empty box starts the loading, which then goes on while the user types.
    const { names, described, texts } = await this.project.searched();
    this.lowered ??= texts.map((text) => text.toLowerCase());
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const byRank: Match[][] = [[], [], [], []];
    for (const [number, { id: node, name, kind }] of words.length > 0 ? this.project.outline.nodes.entries() : []) {
      const owner = name.toLowerCase();
      for (const [i, text] of (described[number] ?? []).entries()) {
        const column = names[number]?.[i - 1];
        const matches = byRank[rank(words, owner, column?.toLowerCase() ?? '', this.lowered[text] ?? '')];
        matches?.push({ node, name, kind, column, description: texts[text] ?? '' });
      }
    }
    let best: Match[] = [];
    for (const matches of byRank) {
      if (best.length < maxMatches) {
        matches.sort((a, b) => (a.column?.length ?? 0) - (b.column?.length ?? 0) || a.name.length - b.name.length);
        best = best.concat(matches.slice(0, maxMatches - best.length));
      }
    }
    return { best, total: byRank.reduce((sum, matches) => sum + matches.length, 0) };
  }
}

/** All are in lower case: the node's name, the column's or '', and the description. */
function rank(words: string[], owner: string, column: string, text: string): number {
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
