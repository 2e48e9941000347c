import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Target } from './protocol';
import type { Server } from './server';

const scheme = 'runnel-compiled';

/** CompiledDocuments are read-only documents that follow the text of their models. Each has its target as its query. */
export class CompiledDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      server.onChanged(() => this.refresh()),
      vscode.workspace.onDidRenameFiles(({ files }) => this.followRenames(files)),
    );
  }

  async show(target: Target, viewColumn = vscode.ViewColumn.Beside): Promise<void> {
    const title = `${titleOf(target)} (${target.incremental ? 'incremental' : 'compiled'}).sql`;
    const uri = vscode.Uri.from({ scheme, path: title, query: JSON.stringify(target) });
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true });
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    // VS Code would keep the old text after a failure, as when the model is gone.
    const compiled = await this.server
      .ask('compiled', JSON.parse(uri.query), token)
      .catch((error: Error) => ({ sql: '', problem: `There is no SQL to show: ${error.message}`, variant: '' }));
    if (!compiled) {
      return '-- This file holds no query.\n';
    }
    const notes = [compiled.variant, compiled.problem].filter(Boolean).join('\n');
    return notes ? `${notes.replace(/^/gm, '-- ')}\n\n${compiled.sql}` : compiled.sql;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Replaces the document of each model whose file, or a folder above it, has moved. */
  private async followRenames(moves: vscode.FileRenameEvent['files']): Promise<void> {
    for (const tab of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
      if (!(tab.input instanceof vscode.TabInputText) || tab.input.uri.scheme !== scheme) {
        continue;
      }
      const target: Target = JSON.parse(tab.input.uri.query);
      const file = vscode.Uri.parse(target.uri);
      const move = moves.find(({ oldUri }) => `${file.path}/`.startsWith(`${oldUri.path}/`));
      if (move) {
        const moved = file.with({ path: move.newUri.path + file.path.slice(move.oldUri.path.length) });
        // A model is named after its file, and the new file says which node is meant.
        const node = target.node?.startsWith('model.') ? undefined : target.node;
        const old = tab.input.uri.toString();
        await this.show({ ...target, uri: moved.toString(), node }, tab.group.viewColumn);
        await closeTabsOf(old);
      }
    }
  }

  private refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === scheme) {
        this.changed.fire(uri);
      }
    }
  }
}

function closeTabsOf(address: string): Thenable<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isOf = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.toString() === address;
  return vscode.window.tabGroups.close(tabs.filter(isOf), true);
}

/** What to call a target in a title. */
export function titleOf(target: Target): string {
  const name = target.node?.replace(/^\w+\./, '') ?? path.parse(vscode.Uri.parse(target.uri).path).name;
  return [name, target.cte ?? target.column].filter(Boolean).join(' › ');
}
