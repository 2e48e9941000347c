import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Ready } from './protocol';

/** Panel is a webview that draws the last state it was sent. Its page is fixed: data reaches it only as messages. */
export abstract class Panel<State, Action> implements vscode.WebviewViewProvider, vscode.Disposable {
  protected readonly listeners: vscode.Disposable[];
  private view?: vscode.WebviewView;
  private state?: State;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly name: string,
  ) {
    const options = { webviewOptions: { retainContextWhenHidden: true } };
    this.listeners = [vscode.window.registerWebviewViewProvider(`runnel.${name}`, this, options)];
  }

  protected abstract act(action: Action): unknown;

  /** Called when the panel comes into sight. */
  protected shown(): void {}

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const asset = (extension: string) => view.webview.asWebviewUri(vscode.Uri.joinPath(dist, this.name + extension));
    const nonce = randomUUID();
    view.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    view.webview.html = `<!doctype html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${view.webview.cspSource}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset('.css')}"></head>
      <body><script nonce="${nonce}" src="${asset('.js')}"></script></body></html>`;
    this.listeners.push(
      view.webview.onDidReceiveMessage((message) => this.receive(message)),
      view.onDidChangeVisibility(() => view.visible && this.shown()),
      view.onDidDispose(() => {
        this.view = undefined;
      }),
    );
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  protected get visible(): boolean {
    return this.view?.visible ?? false;
  }

  protected async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`runnel.${this.name}.focus`, { preserveFocus: true });
  }

  protected draw(state: State): void {
    this.state = state;
    this.post(state);
  }

  /** Sends a message that need not be sent again when the webview is made anew. */
  protected post(message: State): void {
    void this.view?.webview.postMessage(message);
  }

  private receive(message: Action | Ready): void {
    if ((message as Ready).action !== 'ready') {
      this.act(message as Action);
      return;
    }
    if (this.state) {
      this.draw(this.state);
    }
    this.shown();
  }
}
