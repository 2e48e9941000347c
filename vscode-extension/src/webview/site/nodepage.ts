// The details of one node.

import { button, type Child, count, element, fill, wrapping } from '../dom';
import { codeBlock } from './code';
import type { Details, LoadedNode, PackedColumn, Project, Test } from './data';
import { link, nodeLink, prose, section } from './parts';

export async function nodePage(project: Project, number: number, chosen?: string): Promise<Child[]> {
  const [node, details] = await Promise.all([project.load(number), project.details(number)]);
  const tests = details.tests ?? [];
  const neighbours = (title: string, numbers: number[]) => {
    const links = numbers.map((other) => element('li', '', nodeLink(project.node(other))));
    return numbers.length > 0 && section(title, numbers.length, fill(element('ul', 'nodes'), links));
  };
  return [
    prose(node.texts[node.description ?? 0]),
    facts(node, details),
    (node.columns.length > 0 || node.open_because !== undefined) &&
      node.kind !== 'exposure' &&
      columns(project, node, details, chosen),
    tests.length > 0 && section('Tests', tests.length, fill(element('ul', 'tests'), tests.map(testEntry))),
    element(
      'div',
      'pair',
      neighbours('Reads', project.parentsOf(number)),
      neighbours('Read by', project.childrenOf(number)),
    ),
    code(node, details),
  ];
}

function facts(node: LoadedNode, details: Details): HTMLElement {
  const all = [...(details.facts ?? []), ['File', node.file]];
  const value = (text = '') =>
    /^https?:\/\/\S+$/.test(text)
      ? Object.assign(element('a', 'wrapping', text), { href: text, rel: 'noreferrer' })
      : wrapping('', text);
  return element(
    'dl',
    '',
    ...all.flatMap(([label, text]) => [element('dt', '', label), element('dd', '', value(text))]),
  );
}

function columns(project: Project, node: LoadedNode, details: Details, chosen?: string): HTMLElement {
  const testsByColumn = Map.groupBy(details.tests ?? [], ({ column }) => column?.replace(/["`]/g, '').toLowerCase());
  const row = (column: PackedColumn) => {
    const { name, type, description, inherited_from } = column;
    const tags = new Set(testsByColumn.get(name.toLowerCase())?.map((test) => test.name));
    details.not_null?.includes(name) && !tags.has('not_null') && tags.add('never null');
    const made = element(
      'tr',
      name === chosen ? 'chosen' : '',
      element(
        'th',
        '',
        link('', { node: node.id, column: name }, wrapping('', name)),
        details.keys?.includes(name) && element('span', 'tag key', 'key'),
      ),
      element('td', 'type', wrapping('', type?.toLowerCase() ?? '')),
      element(
        'td',
        'about',
        prose(node.texts[description ?? 0]),
        inherited_from && element('div', 'inherited faint', wrapping('', `Inherited from ${inherited_from}`)),
        tags.size > 0 && element('div', 'tags', ...[...tags].map((tag) => element('span', 'tag', tag))),
      ),
      element('td', 'trace', link('', { node: node.id, column: name, lineage: true }, describeEdges(project, column))),
    );
    made.dataset.column = name;
    return made;
  };
  const head = element('tr', '', ...['Name', 'Type', 'Description', 'Trace'].map((title) => element('th', '', title)));
  const table = element(
    'table',
    'columns',
    element('thead', '', head),
    fill(element('tbody', ''), node.columns.map(row)),
  );
  return section(
    'Columns',
    node.columns.length,
    node.columns.length > 0 && table,
    node.open_because && element('p', 'faint', `There may be other columns: ${node.open_because}.`),
  );
}

/** Says how many nodes a column comes from and goes to in one step. */
function describeEdges(project: Project, { from = [], to = [] }: PackedColumn): string {
  const readers = new Set(to.map(([node]) => node).filter((node) => !project.node(node).undrawn)).size;
  const words = [from.length > 0 && count(from.length, 'origin'), readers > 0 && count(readers, 'reader')];
  return words.filter(Boolean).join(', ') || 'trace';
}

function testEntry(test: Test): HTMLElement {
  return element(
    'li',
    '',
    wrapping('strong', test.name),
    test.column && wrapping('', ` on ${test.column}`),
    test.kind !== 'generic' && element('span', 'tag', `${test.kind} test`),
    test.arguments && element('code', 'wrapping faint', test.arguments),
  );
}

function code(node: LoadedNode, details: Details): Child {
  if (!details.code) {
    return undefined;
  }
  const isSQL = !node.file.endsWith('.py');
  const versions = Object.entries({ Source: details.code, Compiled: details.compiled });
  const holder = element('div', '');
  const choices = versions.map(([label, text], index) =>
    button(
      'tool',
      '',
      () => {
        fill(holder, [codeBlock(text ?? '', isSQL)]);
        for (const [i, choice] of choices.entries()) {
          choice.ariaPressed = String(i === index);
        }
      },
      label,
    ),
  );
  choices[0]?.click();
  const made = section(isSQL ? 'SQL' : 'Code', undefined, holder);
  if (details.compiled && details.compiled !== details.code) {
    made.firstElementChild?.append(element('span', 'joined', ...choices));
  }
  return made;
}
