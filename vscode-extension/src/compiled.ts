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
    );
  }

  async show(target: Target): Promise<void> {
    const uri = vscode.Uri.from({ scheme, path: `${titleOf(target)} (compiled).sql`, query: JSON.stringify(target) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const compiled = await this.server.ask('compiled', JSON.parse(uri.query), token);
    if (!compiled) {
      return '-- This file holds no query.\n';
    }
    return compiled.problem ? `${compiled.problem.replace(/^/gm, '-- ')}\n\n${compiled.sql}` : compiled.sql;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === scheme) {
        this.changed.fire(uri);
      }
    }
  }
}

/** What to call a target in a title. */
export function titleOf(target: Target): string {
  const name = target.node?.replace(/^\w+\./, '') ?? path.parse(vscode.Uri.parse(target.uri).path).name;
  return [name, target.cte ?? target.column].filter(Boolean).join(' › ');
}
