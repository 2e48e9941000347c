import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as vscode from 'vscode';

/** Finds the server's program. It throws, with a message for the user, if runnel.path names no Runnel. */
export async function findProgram(context: vscode.ExtensionContext): Promise<string> {
  const named = vscode.workspace.getConfiguration('runnel').get<string>('path');
  if (!named) {
    return context.asAbsolutePath(process.platform === 'win32' ? 'bin/runnel.exe' : 'bin/runnel');
  }
  // The client starts the server in the first folder too.
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const problem = await promisify(execFile)(named, ['--version'], { cwd, timeout: 20_000 }).then(
    ({ stdout }) => (stdout.startsWith('runnel ') ? '' : 'is not Runnel'),
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? 'does not exist' : 'could not be run as Runnel'),
  );
  if (problem) {
    throw new Error(`The setting runnel.path names ${named}, which ${problem}.`);
  }
  return named;
}
