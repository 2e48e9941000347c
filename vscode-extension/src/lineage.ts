import * as vscode from 'vscode';
import { Panel } from './panel';
import type { Target } from './protocol';
import { activeTarget, type Server } from './server';
import type { LineageAction, LineageState } from './views';

/** LineagePanel shows the graph around the active editor's model, or a column's path, and keeps it current. */
export class LineagePanel extends Panel<LineageState, LineageAction> {
  private target = activeTarget();
  /** The file through which the graph on screen was found, which names its project. */
  private drawnFrom?: string;
  /** The file that the panel itself opened last. Its becoming active does not move the graph. */
  private opened?: string;
  /** The webview's first choice. */
  private depth = 2;
  private asking = false;
  private outdated = false;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    super(context, 'lineage');
    this.listeners.push(
      server.onChanged(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
    );
  }

  async show(target: Target): Promise<void> {
    this.target = target;
    await this.reveal();
    await this.refresh();
  }

  protected override shown(): void {
    void this.refresh();
  }

  protected async act(message: LineageAction): Promise<void> {
    const uri = this.drawnFrom ?? this.target?.uri;
    if (message.action === 'search') {
      const { query } = message;
      const found = uri && query && (await this.server.ask('search', { uri, argument: query }).catch(() => null));
      this.post({ matches: found || { best: [], total: 0 } });
    } else if (uri && message.action === 'go') {
      this.depth = message.depth;
      this.target = { uri, node: message.node, column: message.column };
      await this.refresh();
    } else if (uri) {
      await this.open({ uri, node: message.node, column: message.column });
    }
  }

  private async open(target: Target): Promise<void> {
    const found = await this.server.ask('locate', target);
    if (found) {
      const { start, end } = found.range;
      const selection = new vscode.Range(start.line, start.character, end.line, end.character);
      const file = vscode.Uri.parse(found.uri);
      this.opened = file.toString();
      await vscode.window.showTextDocument(file, { selection, viewColumn: vscode.ViewColumn.One });
    }
  }

  private follow(): void {
    const target = activeTarget();
    if (target && target.uri !== this.target?.uri && target.uri !== this.opened) {
      this.target = target;
      this.opened = undefined;
      void this.refresh();
    }
  }

  /** Keeps one request in flight, however fast the user types. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    while (this.outdated && !this.asking && this.visible && this.target) {
      const target = { ...this.target, depth: this.depth };
      [this.outdated, this.asking] = [false, true];
      const view = await this.server.ask('lineage', target).catch((error: Error) => error);
      this.asking = false;
      if (view instanceof Error) {
        this.draw({ problem: view.message });
      } else if (view) {
        this.drawnFrom = target.uri;
        this.draw({ view });
      }
    }
  }
}
