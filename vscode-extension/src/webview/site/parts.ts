// Pieces that several pages have.

import { type Child, element, wrapping } from '../dom';
import type { OutlineNode, Prose } from './data';
import { addressOf, type Route } from './route';

export function link(className: string, route: Partial<Route>, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(element('a', className, ...children), { href: addressOf(route) });
}

export function nodeLink({ id, name, kind }: OutlineNode): HTMLAnchorElement {
  return link(`node kind-${kind}`, { node: id }, wrapping('dotted', name));
}

/** The only markup that a page takes from its data. analysis/site/prose.go made it, with all of the project's text escaped. */
export function prose(description?: Prose): HTMLElement | undefined {
  if (!description?.text) {
    return undefined;
  }
  const made = element('div', 'prose', element('p', '', description.text));
  if (description.html) {
    made.innerHTML = description.html;
  }
  linkAddresses(made);
  return made;
}

const webAddress = /(https?:\/\/[^\s<>"]*[^\s<>"'.,;:!?)])/;

/** Makes links of the web addresses in an element's text. */
function linkAddresses(parent: Element): void {
  for (const child of [...parent.childNodes]) {
    if (child instanceof Text) {
      const linked = (href: string) => Object.assign(element('a', '', href), { href, rel: 'noreferrer' });
      child.replaceWith(...child.data.split(webAddress).map((part, i) => (i % 2 ? linked(part) : part)));
    } else if (child instanceof Element && !child.matches('a, code')) {
      linkAddresses(child);
    }
  }
}

export function section(title: string, total: number | undefined, ...children: Child[]): HTMLElement {
  const counted = total !== undefined && element('span', 'tag', total.toLocaleString('en'));
  return element('section', '', element('h2', '', title, counted), ...children);
}
