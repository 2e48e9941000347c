import * as vscode from 'vscode';
import {
  type Command,
  ExecuteCommandRequest,
  LanguageClient,
  type Location,
  LSPErrorCodes,
  type ResponseError,
  State,
} from 'vscode-languageclient/node';
import type { Comparison } from './comparison';
import { findProgram } from './program';
import type { Compiled, Rows, Status, Target } from './protocol';
import type { Matches, View } from './views';

interface Answers {
  status: Status | null;
  compiled: Compiled | null;
  preview: Rows;
  compare: Comparison;
  lineage: View | null;
  search: Matches | null;
  locate: Location | null;
}

/** In milliseconds. */
const doubleClickTime = 500;

const languages = ['sql', 'jinja-sql', 'yaml', 'jinja-yaml', 'markdown', 'jinja-md'];
const documentSelector = [
  ...languages.map((language) => ({ scheme: 'file', language })),
  // VS Code has no language for these, and other extensions may claim SQL files for theirs.
  { scheme: 'file', pattern: '**/*.{sql,csv,toml}' },
];

/** The target of the active editor, if its file could belong to a project. */
export function activeTarget(): Target | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && vscode.languages.match(documentSelector, document) ? { uri: document.uri.toString() } : undefined;
}

/** Server owns the language server's process, across restarts. */
export class Server implements vscode.Disposable {
  /** Commands of the server that a panel answers instead. */
  readonly caught = new Map<string, (target: Target) => unknown>();
  private readonly changed = new vscode.EventEmitter<Status>();
  /** Fires when a project starts to load, and whenever it settles. */
  readonly onChanged = this.changed.event;
  private readonly failed = new vscode.EventEmitter<string>();
  /** Fires, with the reason, when the server can't start or has stopped by itself. */
  readonly onFailed = this.failed.event;
  private lastCommand = { key: '', at: 0 };
  private stopping = false;
  private readonly log = vscode.window.createOutputChannel('Runnel', { log: true });
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly context: vscode.ExtensionContext) {}

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await (await this.client)?.dispose().catch((error) => this.log.warn(String(error)));
  }

  async ask<Name extends keyof Answers>(
    name: Name,
    target: Target,
    token?: vscode.CancellationToken,
  ): Promise<Answers[Name]> {
    const client = await this.client;
    if (!client) {
      throw new Error('The Runnel server is not running. See the Runnel output for the reason.');
    }
    const method = `runnel/${name}`;
    return token ? client.sendRequest(method, target, token) : client.sendRequest(method, target);
  }

  dispose(): void {
    this.changed.dispose();
    this.failed.dispose();
    this.log.dispose();
  }

  /** Runs a command that the user gave, unless it is the second half of a double click. */
  private execute(command: string, args: Target[]): unknown {
    const previous = this.lastCommand;
    this.lastCommand = { key: JSON.stringify([command, args]), at: Date.now() };
    const isRepeat = previous.key === this.lastCommand.key && this.lastCommand.at - previous.at < doubleClickTime;
    return isRepeat ? undefined : this.run(command, args);
  }

  /** A failure is shown here, once. Left to the client, it would be shown twice, and with its code. */
  private async run(command: string, args: Target[]): Promise<unknown> {
    const show = this.caught.get(command);
    if (show && args[0]) {
      return show(args[0]);
    }
    const client = await this.client;
    return client
      ?.sendRequest(ExecuteCommandRequest.type, { command, arguments: args })
      .catch((error: ResponseError) => {
        if (error.code !== LSPErrorCodes.RequestCancelled) {
          void vscode.window.showErrorMessage(error.message);
        }
      });
  }

  private async refuseToStart(reason: string): Promise<void> {
    this.failed.fire(reason);
    if (await vscode.window.showErrorMessage(reason, 'Open Settings')) {
      await vscode.commands.executeCommand('workbench.action.openSettings', 'runnel.path');
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    const settings = () => vscode.workspace.getConfiguration('runnel');
    this.stopping = false;
    const program = await findProgram(this.context).catch((error: Error) => void this.refuseToStart(error.message));
    if (!program) {
      return undefined;
    }
    const client = new LanguageClient(
      'runnel',
      'Runnel',
      { command: program, args: ['lsp'] },
      {
        documentSelector,
        outputChannel: this.log,
        initializationOptions: () => ({ ...settings(), untrusted: !vscode.workspace.isTrusted, panels: true }),
        synchronize: { configurationSection: 'runnel' },
        middleware: { executeCommand: (command, args) => this.execute(command, args) },
      },
    );
    client.onNotification('runnel/statusChanged', (status: Status) => this.changed.fire(status));
    client.onNotification(
      'runnel/execute',
      ({ command, arguments: args = [] }: Command) => void this.run(command, args),
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && !this.stopping) {
        this.failed.fire('The server has stopped. The Runnel output has the reason.');
      }
    });
    // The client shows the user why it could not start.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }
}
