import * as vscode from 'vscode';
import { LanguageClient, type Location } from 'vscode-languageclient/node';
import type { Compiled, Rows, Status, Target } from './protocol';
import type { Matches, View } from './views';

interface Answers {
  status: Status | null;
  compiled: Compiled | null;
  preview: Rows;
  lineage: View | null;
  search: Matches | null;
  locate: Location | null;
}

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
  private readonly log = vscode.window.createOutputChannel('Runnel', { log: true });
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly context: vscode.ExtensionContext) {}

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
  }

  async stop(): Promise<void> {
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
    this.log.dispose();
  }

  private async start(): Promise<LanguageClient | undefined> {
    const settings = () => vscode.workspace.getConfiguration('runnel');
    const bundled = this.context.asAbsolutePath(process.platform === 'win32' ? 'bin/runnel.exe' : 'bin/runnel');
    const client = new LanguageClient(
      'runnel',
      'Runnel',
      { command: settings().get<string>('path') || bundled, args: ['lsp'] },
      {
        documentSelector,
        outputChannel: this.log,
        initializationOptions: () => ({ ...settings(), untrusted: !vscode.workspace.isTrusted }),
        synchronize: { configurationSection: 'runnel' },
        middleware: {
          executeCommand: (command, args, next) => {
            const show = this.caught.get(command);
            return show ? show(args[0]) : next(command, args);
          },
        },
      },
    );
    client.onNotification('runnel/statusChanged', (status: Status) => this.changed.fire(status));
    // The client shows the user why it could not start.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }
}
