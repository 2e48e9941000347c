/** What may go in an element. False and undefined are left out. */
export type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so nothing that a project says is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), className ? { className } : {}), children);
}

/** Replaces an element's children, however many there are. */
export function fill<Parent extends Element>(parent: Parent, children: Iterable<Child>): Parent {
  parent.replaceChildren();
  for (const child of children) {
    if (child) {
      parent.append(child);
    }
  }
  return parent;
}

export function button(className: string, title: string, onclick: () => void, ...children: Child[]) {
  return Object.assign(element('button', className, ...children), { title, onclick });
}

/** A button that shows only a sign, and so needs a name for those who can't see it. */
export function iconButton(className: string, title: string, onclick: () => void, sign: string) {
  return Object.assign(button(className, title, onclick, sign), { ariaLabel: title });
}

/** A name that may wrap after any underscore or dot, so that none of it need be cut. */
export function wrapping(className: string, name: string): HTMLElement {
  const parts = name.split(/(?<=[_./])(?![_./])/);
  return element('span', `wrapping ${className}`, ...parts.flatMap((part, i) => [i > 0 && element('wbr', ''), part]));
}

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString('en')} ${n === 1 ? one : many}`;
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key) ?? [];
  list.push(value);
  lists.set(key, list);
}
