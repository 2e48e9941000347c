// What a click on the status item offers.

import * as vscode from 'vscode';
import type { Status } from './protocol';
import { plain } from './status';

interface Choice extends vscode.QuickPickItem {
  value: string;
}

export async function showMenu(status: Status | undefined): Promise<void> {
  const target = status?.noProfile ? 'no profile was found' : plain(status?.target ?? '');
  const ofProject: Choice[] = [
    { label: 'Switch Target', description: target, value: 'runnel.switchTarget' },
    { label: 'Switch Dialect', description: status?.dialect, value: 'runnel.switchDialect' },
    { label: 'Show Problems', value: 'workbench.actions.view.problems' },
  ];
  const chosen = await vscode.window.showQuickPick([
    ...(status ? ofProject : []),
    { label: 'Open Settings', value: 'runnel.openSettings' },
    { label: 'Restart the Server', value: 'runnel.restart' },
  ]);
  if (chosen) {
    await vscode.commands.executeCommand(chosen.value);
  }
}

export function openSettings(name = ''): Thenable<unknown> {
  return vscode.commands.executeCommand('workbench.action.openSettings', `runnel.${name}`);
}

export async function switchTarget(status: Status): Promise<void> {
  if (status.targets?.length) {
    await switchSetting(status, 'target', status.targets, status.target);
    return;
  }
  const message =
    'No profile with targets was found. Put profiles.yml in the project or in ~/.dbt, or name its folder.';
  if (await vscode.window.showInformationMessage(message, 'Open Settings')) {
    await openSettings('profilesDir');
  }
}

export function switchDialect(status: Status, extension: vscode.Extension<unknown>): Promise<void> {
  const dialects: string[] = extension.packageJSON.contributes.configuration.properties['runnel.dialect'].enum;
  const current = vscode.workspace.getConfiguration('runnel', vscode.Uri.parse(status.root)).get<string>('dialect');
  return switchSetting(status, 'dialect', dialects.filter(Boolean), current);
}

/** Sets a setting for the workspace folder that holds the project. */
async function switchSetting(status: Status, name: string, values: string[], current?: string): Promise<void> {
  const choices = values.map((value) => ({
    label: plain(value),
    description: value === current ? 'in use' : '',
    value,
  }));
  const chosen = await vscode.window.showQuickPick([...choices, { label: "The project's own", value: '' }], {
    placeHolder: `The ${name} for ${status.project}`,
  });
  if (chosen) {
    const root = vscode.Uri.parse(status.root);
    const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
    const where = vscode.workspace.getWorkspaceFolder(root) ? WorkspaceFolder : Global;
    await vscode.workspace.getConfiguration('runnel', root).update(name, chosen.value || undefined, where);
  }
}
