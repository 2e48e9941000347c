import { type Child, element, fill, iconButton, wrapping } from '../dom';
import { kindOf } from '../explorer/card';
import { Explorer } from '../explorer/explorer';
import { SearchBox } from '../explorer/searchbox';
import type { OutlineNode, Project } from './data';
import { homePage } from './home';
import { nodePage } from './nodepage';
import { link } from './parts';
import { addressOf, type Route, routeOf } from './route';
import { Search } from './search';
import './site.css';
import { Tree } from './tree';
import { around, overview, pathOf } from './views';

const themeKey = 'runnel-theme';

function navigate(route: Partial<Route>): void {
  location.hash = addressOf(route);
}

/** Site shows the page that the address names. A page that is the explorer alone has no tree and no details. */
export class Site {
  private route = routeOf('');
  /** Counts the addresses shown, so that a slow page can't replace a later one. */
  private visits = 0;
  private readonly explorer: Explorer;
  private readonly searchBox: SearchBox;
  private readonly tree?: Tree;
  private readonly heading = element('header', 'heading');
  private readonly article = Object.assign(element('article', ''), { tabIndex: -1 });
  private readonly menu = iconButton('tool menu', 'Browse the project', () => this.setMenu(!this.menuOpen), '☰');

  constructor(private readonly project: Project) {
    const search = new Search(project);
    this.searchBox = new SearchBox(
      (query) => search.find(query),
      ({ node, column }) => navigate({ ...this.route, node, column }),
    );
    const go = (place: Partial<Route>) => navigate({ ...place, lineage: true });
    if (project.outline.explorer) {
      this.explorer = new Explorer({ go }, this.searchBox.element);
    } else {
      this.explorer = new Explorer({
        go,
        open: { title: 'Open its page', run: (node, column) => navigate({ node, column }) },
      });
      this.tree = new Tree(project.outline.nodes);
    }
  }

  start(): void {
    if (this.tree) {
      const main = element('main', '', this.heading, this.article, this.explorer.element);
      document.body.append(this.topBar(), element('div', 'site', this.tree.element, main));
      this.tree.open('model');
    } else {
      document.body.append(this.explorer.element);
    }
    addEventListener('hashchange', () => this.show());
    void this.show();
  }

  private topBar(): HTMLElement {
    const root = document.documentElement;
    // A browser may refuse storage, and then the choice lasts for this page alone.
    const store = async (use: (storage: Storage) => void) => use(localStorage);
    store((storage) => Object.assign(root.dataset, { theme: storage.getItem(themeKey) ?? '' })).catch(() => {});
    const toggleTheme = () => {
      const isDark = root.dataset.theme
        ? root.dataset.theme === 'dark'
        : matchMedia('(prefers-color-scheme: dark)').matches;
      const theme = isDark ? 'light' : 'dark';
      root.dataset.theme = theme;
      store((storage) => storage.setItem(themeKey, theme)).catch(() => {});
    };
    const skip = iconButton(
      'tool skip',
      'Skip to the page',
      () => this.heading.querySelector('a')?.focus(),
      'Skip to the page',
    );
    return element(
      'header',
      'bar top',
      skip,
      this.menu,
      link('brand', {}, this.project.outline.project),
      this.searchBox.element,
      iconButton('tool', 'Switch between light and dark', toggleTheme, '◐'),
    );
  }

  private get menuOpen(): boolean {
    return this.menu.ariaExpanded === 'true';
  }

  private setMenu(open: boolean): void {
    this.menu.ariaExpanded = String(open);
    document.body.classList.toggle('browsing', open);
  }

  private async show(): Promise<void> {
    const { explorer: start, project: title } = this.project.outline;
    const previous = this.route;
    const route = { ...routeOf(location.hash), ...(start && { lineage: true }), ...(!location.hash && start) };
    this.route = route;
    const visit = ++this.visits;
    const number = this.project.numberOf(route.node);
    const node = number === undefined ? undefined : this.project.node(number);
    document.title = [node && [node.name, route.column].filter(Boolean).join('.'), title].filter(Boolean).join(' · ');
    this.setMenu(false);
    fill(this.heading, this.headingOf(node));
    this.article.hidden = route.lineage;
    this.explorer.element.hidden = !route.lineage;
    this.tree?.mark(node);
    try {
      if (route.node && !node) {
        throw new Error(`Nothing here is called “${route.node}”. It may have been renamed; try the search.`);
      }
      const draw = await (route.lineage ? this.lineage(number) : this.details(number, previous.node === route.node));
      visit === this.visits && draw();
    } catch (error) {
      const { message } = error as Error;
      route.lineage ? this.explorer.say(message) : fill(this.article, [element('p', 'faint', message)]);
    }
  }

  private headingOf(node?: OutlineNode): Child[] {
    const { column, lineage } = this.route;
    const tab = (title: string, isLineage: boolean) =>
      Object.assign(link('', { node: node?.id, column, lineage: isLineage }, title), {
        ariaCurrent: isLineage === lineage ? 'page' : null,
      });
    return [
      element(
        'h1',
        '',
        wrapping('', node?.name ?? this.project.outline.project),
        node && element('span', 'tag', kindOf(node)),
      ),
      element('nav', 'tabs', tab(node ? 'Details' : 'Overview', false), tab('Lineage', true)),
    ];
  }

  /** Loads the explorer's view, and gives what draws it. */
  private async lineage(number?: number): Promise<() => void> {
    const { project, route } = this;
    const { node, column, depth, direction } = route;
    const view = await (number === undefined
      ? overview(project, depth)
      : column
        ? pathOf(project, number, column)
        : around(project, number, depth));
    return () => {
      this.explorer.place = { node, column, depth, direction };
      this.explorer.show(view);
    };
  }

  /** Loads a node's details or the first page, and gives what draws them. */
  private async details(number: number | undefined, sameNode: boolean): Promise<() => void> {
    const browse = (kind: string) => {
      this.setMenu(true);
      this.tree?.open(kind);
    };
    const page =
      number === undefined ? homePage(this.project, browse) : await nodePage(this.project, number, this.route.column);
    return () => {
      const scrolled = sameNode ? this.article.scrollTop : 0;
      const fromTree = this.tree?.element.contains(document.activeElement);
      fill(this.article, page).scrollTop = scrolled;
      this.article.querySelector('.chosen')?.scrollIntoView({ block: sameNode ? 'nearest' : 'center' });
      // The keys then scroll the page. Someone who goes down the tree keeps their place there.
      if (!fromTree && this.visits > 1) {
        this.article.focus({ preventScroll: true });
      }
    };
  }
}
