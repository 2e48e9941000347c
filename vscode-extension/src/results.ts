import * as vscode from 'vscode';
import { titleOf } from './compiled';
import { Panel } from './panel';
import type { ResultsAction, ResultsState, Target } from './protocol';
import type { Server } from './server';

/** ResultsPanel shows the rows of the latest preview. */
export class ResultsPanel extends Panel<ResultsState, ResultsAction> {
  private running?: vscode.CancellationTokenSource;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    super(context, 'results');
  }

  async show(target: Target): Promise<void> {
    this.running?.cancel();
    const run = new vscode.CancellationTokenSource();
    this.running = run;
    const title = titleOf(target);
    this.draw({ title, running: true });
    await this.reveal();
    const outcome = await this.server.ask('preview', target, run.token).then(
      (result) => ({ result }),
      (error: Error) => ({ error: run.token.isCancellationRequested ? 'Cancelled.' : error.message }),
    );
    if (this.running === run) {
      this.draw({ title, ...outcome });
    }
  }

  protected act(): void {
    this.running?.cancel();
  }
}
