import * as vscode from 'vscode';
import type { Status } from './protocol';
import { activeTarget, type Server } from './server';

/** StatusItem shows the active file's project, its target and its counts, or why the server is not running. */
export class StatusItem extends vscode.Disposable {
  /** The status that is shown. */
  current?: Status;
  private asked = 0;

  constructor(
    private readonly server: Server,
    private readonly item = vscode.window.createStatusBarItem('runnel.status', vscode.StatusBarAlignment.Left),
  ) {
    const listeners = [
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      server.onChanged((status) => this.changed(status)),
      server.onFailed((reason) => this.failed(reason)),
    ];
    super(() => vscode.Disposable.from(item, ...listeners).dispose());
    item.name = 'Runnel';
    item.command = 'runnel.menu';
    void this.follow();
  }

  private changed(status: Status): void {
    if (status.root === this.current?.root || (!this.current && (status.loading || !activeTarget()))) {
      this.show(status);
    } else if (!this.current) {
      void this.follow();
    }
  }

  private failed(reason: string): void {
    this.asked++;
    this.show(null);
    this.item.text = '$(error) Runnel is not running';
    this.item.tooltip = reason;
    this.item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
    this.item.show();
  }

  private async follow(): Promise<void> {
    const target = activeTarget();
    const turn = ++this.asked;
    if (target) {
      // With no server there is no answer, and the item goes on saying why.
      const status = await this.server.ask('status', target).catch(() => undefined);
      if (turn === this.asked && status !== undefined) {
        this.show(status);
      }
    }
  }

  private show(status: Status | null): void {
    this.current = status ?? undefined;
    void vscode.commands.executeCommand('setContext', 'runnel.inProject', status !== null);
    if (!status) {
      this.item.hide();
      return;
    }
    const target = status.noProfile ? 'no profile' : status.target;
    const counts = [count(status.models, 'model'), count(status.errors, 'error'), count(status.warnings, 'warning')];
    const summary = plain([status.project, target, ...counts].filter(Boolean).join(' · '));
    const icon = status.problem ? 'warning' : 'database';
    this.item.text = status.loading ? '$(sync~spin) Runnel' : `$(${icon}) ${summary}`;
    this.item.tooltip = status.loading ? 'Loading the project' : describe(status);
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}

function describe(status: Status): string {
  const why = status.inferredBecause ? `, inferred because ${status.inferredBecause}` : '';
  const lines = [`Runnel, ${status.dialect} dialect${why}`];
  if (status.problem) {
    lines.push(`Nothing can be built: ${status.problem}`);
  } else if (status.noProfile) {
    lines.push('No profile was found, so builds use a DuckDB file in .runnel/');
  }
  return [...lines, 'Click to switch the target or the dialect'].join('\n');
}

/** In a status item or a quick pick, "$(name)" is an icon. */
export function plain(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

function count(n: number, noun: string): string {
  return n === 0 ? '' : `${n} ${noun}${n === 1 ? '' : 's'}`;
}
