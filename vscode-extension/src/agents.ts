import * as vscode from 'vscode';
import { findProgram } from './program';
import type { Server } from './server';

/** What VS Code 1.101 added for MCP servers. The extension also runs on versions that lack it. */
interface McpApi {
  McpStdioServerDefinition: new (label: string, command: string, args: string[]) => unknown;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): unknown },
    ): vscode.Disposable;
  };
}

/** Offers `runnel mcp` to the editor's agents for each open project, with no tool that opens a database. */
export function registerMcpServers(context: vscode.ExtensionContext, server: Server): vscode.Disposable {
  const api = vscode as unknown as McpApi;
  const namesByRoot = new Map<string, string>();
  const changed = new vscode.EventEmitter<void>();
  const watching = server.onChanged(({ root, project }) => {
    if (project && namesByRoot.get(root) !== project) {
      namesByRoot.set(root, project);
      changed.fire();
    }
  });
  const registered = api.lm?.registerMcpServerDefinitionProvider?.('runnel', {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions: async () => {
      const program = await findProgram(context);
      return [...namesByRoot].map(([root, name]) => {
        const args = ['mcp', '--project-dir', vscode.Uri.parse(root).fsPath];
        return new api.McpStdioServerDefinition(`Runnel: ${name}`, program, args);
      });
    },
  });
  return vscode.Disposable.from(watching, changed, ...(registered ? [registered] : []));
}
