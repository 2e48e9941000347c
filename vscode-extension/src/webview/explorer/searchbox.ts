import type { Match, Matches } from '../../views';
import { element, fill, wrapping } from '../dom';
import { kindOf } from './card';
import './searchbox.css';

const snippetLength = 140;

/** SearchBox lists what matches as the user types. The arrow keys move through the list, and Enter picks. */
export class SearchBox {
  private matches: Match[] = [];
  private active = 0;
  /** The text that the list on show answers. */
  private answered = '';
  private searching?: Promise<void>;

  private readonly input = Object.assign(element('input', 'tool'), {
    type: 'search',
    role: 'combobox',
    placeholder: 'Search models, columns and descriptions',
    ariaLabel: 'Search',
    ariaExpanded: 'false',
    spellcheck: false,
    autocomplete: 'off',
  });
  private readonly list = Object.assign(element('ul', ''), { id: 'matches', role: 'listbox' });
  private readonly status = Object.assign(element('p', 'faint'), { role: 'status' });
  private readonly popup = Object.assign(element('div', 'popup', this.list, this.status), { hidden: true });
  readonly element = element('div', 'searchbox', this.input, this.popup);

  constructor(
    private readonly search: (query: string) => Promise<Matches>,
    private readonly pick: (match: Match) => void,
  ) {
    this.input.setAttribute('aria-controls', this.list.id);
    this.input.oninput = this.input.onfocus = () => this.update();
    this.input.onblur = () => this.setOpen(false);
    this.input.onkeydown = (event) => this.key(event);
    // The input keeps the focus, so that the list is still there when the click ends.
    this.popup.onmousedown = (event) => event.preventDefault();
    addEventListener('keydown', (event) => {
      if (event.key === '/' && !(event.target instanceof HTMLInputElement)) {
        event.preventDefault();
        this.input.select();
      }
    });
  }

  private update(): void {
    this.setOpen(this.input.value.trim() !== '');
    this.searching ??= this.catchUp().finally(() => {
      this.searching = undefined;
    });
  }

  /** Keeps one search in flight, however fast the user types. */
  private async catchUp(): Promise<void> {
    do {
      const query = this.input.value.trim();
      this.status.textContent ||= 'Searching…';
      const found = await this.search(query).catch((error: Error) => error);
      this.answered = query;
      found instanceof Error ? this.show({ best: [], total: 0 }, found.message) : this.show(found);
    } while (this.answered !== this.input.value.trim());
  }

  private show({ best, total }: Matches, problem?: string): void {
    this.matches = best;
    fill(
      this.list,
      best.map((match, i) => this.option(match, i)),
    );
    const counted = total > best.length ? `The best ${best.length} of ${total.toLocaleString('en')} matches.` : '';
    this.status.textContent =
      problem ?? (total === 0 && this.answered ? `Nothing matches “${this.answered}”.` : counted);
    this.activate(0);
  }

  private option(match: Match, index: number): HTMLElement {
    const { name, kind, column, description } = match;
    const title = element('span', '', wrapping(column ? 'faint' : 'strong', column ? `${name}.` : name));
    title.append(column ? wrapping('strong', column) : '');
    const option = element(
      'li',
      `kind-${kind}`,
      title,
      element('span', 'tag', column ? 'column' : kindOf(match)),
      description && element('span', 'snippet faint', this.snippet(description)),
    );
    return Object.assign(option, { id: `match-${index}`, role: 'option', onclick: () => this.choose(match) });
  }

  /** The part of a description that has the query's first word, or its start. */
  private snippet(description: string): string {
    const text = description.replace(/\s+/g, ' ');
    const found = text.toLowerCase().indexOf(this.answered.toLowerCase().split(' ')[0] ?? '');
    const start = found > snippetLength / 3 ? text.lastIndexOf(' ', found - 20) + 1 : 0;
    return (start > 0 ? '…' : '') + text.slice(start, start + snippetLength);
  }

  private activate(index: number): void {
    this.active = (index + this.matches.length) % Math.max(1, this.matches.length);
    for (const [i, option] of [...this.list.children].entries()) {
      option.ariaSelected = String(i === this.active);
    }
    this.list.children[this.active]?.scrollIntoView({ block: 'nearest' });
    this.input.setAttribute('aria-activedescendant', `match-${this.active}`);
  }

  private async key(event: KeyboardEvent): Promise<void> {
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      this.activate(this.active + (event.key === 'ArrowDown' ? 1 : -1));
    } else if (event.key === 'Escape') {
      this.input.blur();
    } else if (event.key === 'Enter' && !event.isComposing) {
      await this.searching;
      const match = this.matches[this.active];
      match && this.choose(match);
    }
  }

  private choose(match: Match): void {
    this.input.value = '';
    this.input.blur();
    this.show({ best: [], total: 0 }, '');
    this.pick(match);
  }

  private setOpen(open: boolean): void {
    this.popup.hidden = !open;
    this.input.ariaExpanded = String(open);
  }
}
