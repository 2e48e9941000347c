import * as vscode from 'vscode';
import { registerMcpServers } from './agents';
import { CompiledDocuments } from './compiled';
import { LineagePanel } from './lineage';
import { openSettings, showMenu, switchDialect, switchTarget } from './menu';
import type { Status, Target } from './protocol';
import { ResultsPanel } from './results';
import { activeTarget, Server } from './server';
import { StatusItem } from './status';

/** Each command of the palette runs a command of the server on the active file. */
const editorCommands: Record<string, [command: string, options?: Partial<Target>]> = {
  build: ['runnel.build'],
  buildUpstream: ['runnel.build', { upstream: true }],
  buildDownstream: ['runnel.build', { downstream: true }],
  fullRefresh: ['runnel.build', { fullRefresh: true }],
  test: ['runnel.test'],
  preview: ['runnel.preview'],
  compare: ['runnel.compare'],
  showCompiled: ['runnel.showCompiled'],
  catalog: ['runnel.catalog'],
  showIncremental: ['runnel.showCompiled', { incremental: true }],
  showLineage: ['runnel.showLineage'],
};

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const started = server.restart();
  const compiled = new CompiledDocuments(server);
  const lineage = new LineagePanel(context, server);
  const results = new ResultsPanel(context, server);
  const status = new StatusItem(server);
  const inProject = (act: (shown: Status) => unknown) => () => (status.current ? act(status.current) : askForFile());
  server.caught.set('runnel.showCompiled', (target) => compiled.show(target));
  server.caught.set('runnel.showLineage', (target) => lineage.show(target));
  server.caught.set('runnel.preview', (target) => results.show('preview', target));
  server.caught.set('runnel.compare', (target) => results.show('compare', target));
  context.subscriptions.push(
    server,
    compiled,
    lineage,
    results,
    status,
    registerMcpServers(context, server),
    vscode.commands.registerCommand('runnel.menu', () => showMenu(status.current)),
    vscode.commands.registerCommand('runnel.openSettings', () => openSettings()),
    vscode.commands.registerCommand('runnel.switchTarget', inProject(switchTarget)),
    vscode.commands.registerCommand(
      'runnel.switchDialect',
      inProject((shown) => switchDialect(shown, context.extension)),
    ),
    vscode.commands.registerCommand('runnel.restart', () => server.restart()),
    vscode.commands.registerCommand('runnel.editor.cancel', () => vscode.commands.executeCommand('runnel.cancel')),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('runnel.path') && server.restart(),
    ),
    ...Object.entries(editorCommands).map(([name, [command, options]]) =>
      vscode.commands.registerCommand(`runnel.editor.${name}`, () => runOnActiveFile(command, options)),
    ),
  );
  await vscode.commands.executeCommand('setContext', 'runnel.active', true);
  await started;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function runOnActiveFile(command: string, options?: Partial<Target>): Thenable<unknown> {
  const target = activeTarget();
  return target ? vscode.commands.executeCommand(command, { ...target, ...options }) : askForFile();
}

function askForFile(): Thenable<unknown> {
  return vscode.window.showInformationMessage("Open one of a project's files first.");
}
