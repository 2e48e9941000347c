import * as vscode from 'vscode';
import type { TraceAction } from './comparison';
import { titleOf } from './compiled';
import { Panel } from './panel';
import type { ResultsAction, ResultsState, Target } from './protocol';
import type { Server } from './server';

/** ResultsPanel shows the rows of the latest preview or comparison. */
export class ResultsPanel extends Panel<ResultsState, ResultsAction | TraceAction> {
  private running?: vscode.CancellationTokenSource;
  /** A file of the project that the rows are from. */
  private uri = '';

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    super(context, 'results');
  }

  async show(query: 'preview' | 'compare', target: Target): Promise<void> {
    this.running?.cancel();
    const run = new vscode.CancellationTokenSource();
    this.running = run;
    this.uri = target.uri;
    const title = titleOf(target);
    this.draw({ title, running: true });
    await this.reveal();
    const outcome = await this.server.ask(query, target, run.token).then(
      (result) => ({ result }),
      (error: Error) => ({ error: run.token.isCancellationRequested ? 'Cancelled.' : error.message }),
    );
    if (this.running === run) {
      this.draw({ title, ...outcome });
    }
  }

  protected act(message: ResultsAction | TraceAction): void {
    if (message.action === 'cancel') {
      this.running?.cancel();
    } else {
      const { node, column } = message;
      void vscode.commands.executeCommand('runnel.showLineage', { uri: this.uri, node, column });
    }
  }
}
