// Starts real VS Code (code-server, on loopback) with the packaged extension, and a browser to drive it.
// Run it under .ci/real/editors, which sets CODE_SERVER and CHROMIUM.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const settings = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'security.workspace.trust.startupPrompt': 'never',
};

/** Starts a browser that can reach loopback alone. */
export function startBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** Starts the server with its data under dir. It gives the host, and a function that stops it. */
export async function startVSCode(dir, vsix, { trusted }) {
  mkdirSync(join(dir, 'data/User'), { recursive: true });
  writeFileSync(join(dir, 'data/User/settings.json'), JSON.stringify(settings));
  const node = join(process.env.CODE_SERVER, 'bin/node');
  const entry = join(process.env.CODE_SERVER, 'share/code-server/out/node/entry.js');
  const args = [entry, '--user-data-dir', join(dir, 'data'), '--extensions-dir', join(dir, 'extensions')];
  args.push('--disable-telemetry', '--disable-update-check');
  const env = { PATH: process.env.PATH, HOME: dir, EXTENSIONS_GALLERY: '{}' };
  execFileSync(node, [...args, '--install-extension', vsix], { env });
  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy', '--ignore-last-opened');
  const server = spawn(node, trusted ? [...args, '--disable-workspace-trust'] : args, { env });
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const host = line.match(/HTTP server listening on http:\/\/([\d.:]+)/)?.[1];
    if (host) {
      server.stdout.resume();
      return { host, stop: () => server.kill() && once(server, 'exit') };
    }
  }
  throw new Error('code-server ended before it listened');
}

/** Opens a folder and one of its files in a new window. */
export async function openWindow(browser, host, folder, file) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(60_000);
  const payload = JSON.stringify([['openFile', `vscode-remote://${host}${folder}/${file}`]]);
  await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload })}`);
  return page;
}

/** Runs a command from the palette. */
export async function runCommand(page, title) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
}

/** The content of one of the extension's panels. */
export function panel(page, name) {
  return page
    .frameLocator(`iframe.webview.ready[src*="purpose=webviewView"]:visible`)
    .frameLocator(`#active-frame[title="${name}"]`);
}
