import * as vscode from 'vscode';
import type { Status } from './protocol';
import { activeTarget, type Server } from './server';

/** StatusItem shows the active file's project, its target and its counts. */
export class StatusItem extends vscode.Disposable {
  private root?: string;
  private asked = 0;

  constructor(
    private readonly server: Server,
    private readonly item = vscode.window.createStatusBarItem('runnel.status', vscode.StatusBarAlignment.Left),
  ) {
    const listeners = [
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      server.onChanged((status) => this.changed(status)),
    ];
    super(() => vscode.Disposable.from(item, ...listeners).dispose());
    item.name = 'Runnel';
    item.command = 'workbench.actions.view.problems';
    void this.follow();
  }

  private changed(status: Status): void {
    if (status.root === this.root || (!this.root && status.loading)) {
      this.show(status);
    } else if (!this.root) {
      void this.follow();
    }
  }

  private async follow(): Promise<void> {
    const target = activeTarget();
    const turn = ++this.asked;
    if (target) {
      const status = await this.server.ask('status', target).catch(() => null);
      if (turn === this.asked) {
        this.show(status);
      }
    }
  }

  private show(status: Status | null): void {
    this.root = status?.root;
    void vscode.commands.executeCommand('setContext', 'runnel.inProject', status !== null);
    if (!status) {
      this.item.hide();
      return;
    }
    const counts = [count(status.models, 'model'), count(status.errors, 'error'), count(status.warnings, 'warning')];
    const summary = plain([status.project, status.target, ...counts].filter(Boolean).join(' · '));
    this.item.text = status.loading ? '$(sync~spin) Runnel' : `$(database) ${summary}`;
    const why = status.inferredBecause ? `, inferred because ${status.inferredBecause}` : '';
    this.item.tooltip = status.loading ? 'Loading the project' : `Runnel, ${status.dialect} dialect${why}`;
    this.item.show();
  }
}

/** In a status item, "$(name)" is an icon. */
function plain(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

function count(n: number, noun: string): string {
  return n === 0 ? '' : `${n} ${noun}${n === 1 ? '' : 's'}`;
}
