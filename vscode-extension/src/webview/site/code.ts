import { type Child, element, fill } from '../dom';

const keywords =
  `all and as asc between by case cast cross desc distinct else end except exists false from full group having
  in inner intersect is join lateral left like limit not null on or order outer over partition qualify recursive right
  select then true union unnest using values when where window with`.split(/\s+/);

const tokens = new RegExp(
  [
    String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$)|\{#[^]*?(?:#\}|$))`,
    String.raw`(?<jinja>\{\{[^]*?(?:\}\}|$)|\{%[^]*?(?:%\}|$))`,
    String.raw`(?<string>'[^'\n]*')`,
    String.raw`(?<keyword>\b(?:${keywords.join('|')})\b)`,
  ].join('|'),
  'gi',
);

/** Longer code is shown in one colour. */
const maxColoured = 200_000;

/** Shows SQL with its comments, strings, keywords and Jinja in colour. */
export function codeBlock(code: string, isSQL: boolean): HTMLElement {
  const pieces: Child[] = [];
  let done = 0;
  for (const { 0: token, index, groups } of isSQL && code.length <= maxColoured ? code.matchAll(tokens) : []) {
    const kind = Object.keys(groups ?? {}).find((name) => groups?.[name]);
    pieces.push(code.slice(done, index), element('span', kind ?? '', token));
    done = index + token.length;
  }
  return Object.assign(fill(element('pre', 'code'), [...pieces, code.slice(done)]), { tabIndex: 0 });
}
