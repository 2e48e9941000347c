import * as vscode from 'vscode';
import { Panel } from './panel';
import type { LineageAction, Target, View } from './protocol';
import { activeTarget, type Server } from './server';

/** LineagePanel shows the graph around the active editor's model, and keeps it current. */
export class LineagePanel extends Panel<View, LineageAction> {
  private target = activeTarget();
  /** The file through which the graph on screen was found, which names its project. */
  private drawnFrom?: string;
  private depth?: number;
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
    const uri = this.drawnFrom;
    if (!uri) {
      return;
    }
    if (message.action === 'centre') {
      this.depth = message.depth;
      this.target = { uri, node: message.node };
      return this.refresh();
    }
    const found = await this.server.ask('locate', { uri, node: message.node, column: message.column });
    if (found) {
      const { start, end } = found.range;
      const selection = new vscode.Range(start.line, start.character, end.line, end.character);
      // One YAML file declares many nodes, so the file alone would not say which to follow.
      this.target = { uri: vscode.Uri.parse(found.uri).toString(), node: message.node };
      await vscode.window.showTextDocument(vscode.Uri.parse(found.uri), {
        selection,
        viewColumn: vscode.ViewColumn.One,
      });
      await this.refresh();
    }
  }

  private follow(): void {
    const target = activeTarget();
    if (target && target.uri !== this.target?.uri) {
      this.target = target;
      void this.refresh();
    }
  }

  /** Keeps one request in flight, however fast the user types. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    while (this.outdated && !this.asking && this.visible && this.target) {
      const target = { ...this.target, depth: this.depth };
      [this.outdated, this.asking] = [false, true];
      const view = await this.server.ask('lineage', target).catch(() => null);
      this.asking = false;
      if (view) {
        this.drawnFrom = target.uri;
        this.draw(view);
      }
    }
  }
}
