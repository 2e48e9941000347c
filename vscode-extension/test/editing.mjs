// What shows only in real VS Code of editing, of builds and of the status item. The variables are those of journey.mjs.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { openWindow, panel, runCommand, startBrowser, startVSCode } from './vscode.mjs';

const { VSIX, RUNNEL, SHOTS } = process.env;
const dir = mkdtempSync(join(tmpdir(), 'runnel-'));
const repository = join(dir, 'repository');
const project = join(repository, 'warehouse');
const padding = Array.from({ length: 80 }, (_, i) => `    ${i} as n${i},`).join('\n');
const files = {
  'README.txt': 'The project is in a subfolder.\n',
  'warehouse/dbt_project.yml': 'name: shop\nprofile: shop\n',
  'warehouse/profiles.yml': `shop:
  target: dev
  outputs: {dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}, torn: {type: duckdb, path: torn.duckdb}}
`,
  'warehouse/torn.duckdb': 'This is no database.\n',
  'warehouse/models/base.sql': 'select 4242 as id union all select 4242\n',
  'warehouse/models/orders.sql': `{{ config(materialized='incremental') }}
select id, 1 as size from {{ ref('base') }}
{% if is_incremental() %} where id > 0 {% endif %}
`,
  'warehouse/models/long.sql': `with opening as (\n    select 1 as one\n),\nclosing as (\n    select\n${padding}\n    one from opening\n)\nselect * from closing\n`,
  'warehouse/models/schema.yml':
    'models:\n  - name: orders\n    columns:\n      - name: id\n        data_tests: [unique]\n',
};
for (const [name, content] of Object.entries(files)) {
  mkdirSync(dirname(join(repository, name)), { recursive: true });
  writeFileSync(join(repository, name), content);
}

const browser = await startBrowser();
const vscode = await startVSCode(dir, resolve(VSIX), { trusted: true });
const page = await openWindow(browser, vscode.host, repository, 'README.txt');
after(async () => {
  await browser.close();
  await vscode.stop();
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
});

const statusItem = (hasText) => page.locator('.statusbar-item', { hasText });
const toast = (hasText) => page.locator('.notification-toast', { hasText });
const editorOf = (file) => page.locator(`.monaco-editor[data-uri*="${file}"]`).first();
const pick = (hasText) => page.locator('.quick-input-list .monaco-list-row', { hasText }).first().click();
const press = (message, name) => toast(message).getByRole('button', { name, exact: true }).click();

/** A step starts from a quiet window, so that one failure does not cause the next. */
function step(name, run) {
  test(name, async () => {
    try {
      await run();
    } finally {
      await (SHOTS && page.screenshot({ path: join(SHOTS, `editing-${name.replace(/\W+/g, '-')}.png`) }));
      await page.keyboard.press('Escape');
      await runCommand(page, 'Clear All Notifications');
    }
  });
}

async function open(file) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(join(project, 'models', file));
  await pick(file);
  const editor = editorOf(`models/${file}`);
  await editor.locator('.view-line').first().click();
  // Lenses move the text down when they appear.
  await editor.locator('.codelens-decoration a').first().waitFor();
  return editor;
}

async function switchTarget(name) {
  await statusItem('shop ·').click();
  await pick('Switch Target');
  await pick(name);
  await statusItem(`shop · ${name} ·`).waitFor();
}

step('a project in a subfolder shows before any of its files is open', () =>
  statusItem('shop · dev · 3 models').waitFor(),
);

step('accepting ref lists the models', async () => {
  const editor = await open('long.sql');
  await page.keyboard.press('Control+Home');
  await page.keyboard.insertText('{{ re }}\n');
  await page.keyboard.press('Control+Home');
  for (let i = 0; i < '{{ re'.length; i++) {
    await page.keyboard.press('ArrowRight');
  }
  await page.keyboard.type('f');
  await page.keyboard.press('Control+Space');
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: /^ref/ }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'base' }).waitFor();
  await page.keyboard.press('Enter');
  await editor.locator('.view-line', { hasText: "ref('base')" }).waitFor();
  await runCommand(page, 'File: Revert File');
});

step('sticky scroll pins the CTE that is on screen', async () => {
  const editor = await open('long.sql');
  await page.keyboard.press('Control+End');
  await editor.locator('.sticky-widget', { hasText: 'closing as' }).waitFor();
  assert.doesNotMatch(await editor.locator('.sticky-widget').innerText(), /opening/);
});

step('adding columns to YAML is among the quick fixes', async () => {
  await open('orders.sql');
  await page.keyboard.press('Control+.');
  await page.locator('.action-widget .monaco-list-row', { hasText: 'Add 1 column to schema.yml' }).waitFor();
});

step('from a missing table to the rows that fail a test', async () => {
  const editor = await open('orders.sql');
  await editor.locator('.codelens-decoration a', { hasText: 'Build this model' }).click();
  await press('not built yet', 'Build what is missing');
  await press('1 failing row', 'Show failing rows');
  await panel(page, 'Results').getByText('4242').first().waitFor();
  await editor.locator('.squiggly-error').waitFor({ state: 'detached' });
});

step('a double click on another target asks once and builds once', async () => {
  await switchTarget('prod');
  assert.match(readFileSync(join(repository, '.vscode/settings.json'), 'utf8'), /"runnel.target": "prod"/);
  const editor = await open('base.sql');
  await editor.locator('.codelens-decoration a', { hasText: 'Build this model' }).dblclick();
  await toast("not the profile's default").waitFor();
  assert.ok(!existsSync(join(project, 'prod.duckdb')));
  await press("not the profile's default", 'Build on prod');
  await toast('base: PASS=1').waitFor();
  assert.equal(await toast("not the profile's default").count(), 0);
  const rows = execFileSync(resolve(RUNNEL), ['show', '--target', 'prod', '--inline', "from {{ ref('base') }}"], {
    cwd: project,
  });
  assert.match(String(rows), /4242/);
});

step('a database that does not open gives one message', async () => {
  await switchTarget('torn');
  await open('base.sql');
  await runCommand(page, 'Runnel: Build This Model');
  await press("not the profile's default", 'Build on torn');
  await toast("target 'torn':").waitFor();
  assert.equal(await page.locator('.notification-toast .codicon-error').count(), 1);
  assert.equal(await toast(/-32\d{3}|executeCommand/).count(), 0);
});

step('the compiled SQL says which build it is, and follows a rename', async () => {
  await open('orders.sql');
  await runCommand(page, 'Runnel: Show Compiled SQL');
  await editorOf('runnel-compiled').locator('.view-line', { hasText: 'is_incremental() is false' }).waitFor();
  await runCommand(page, 'Reveal Active File in Explorer View');
  await page.locator('.explorer-folders-view .monaco-list-row.focused', { hasText: 'orders.sql' }).waitFor();
  await page.keyboard.press('F2');
  await page.locator('.explorer-folders-view input').fill('sales.sql');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'OK' }).click();
  await page.locator('.tab', { hasText: 'sales (compiled)' }).waitFor();
  await page.locator('.tab', { hasText: 'orders (compiled)' }).waitFor({ state: 'detached' });
  await editorOf('runnel-compiled').locator('.view-line', { hasText: '1 as size' }).waitFor();
});

step('the status item says that there is no profile', async () => {
  writeFileSync(join(repository, '.vscode/settings.json'), '{}');
  rmSync(join(project, 'profiles.yml'));
  await statusItem('shop · no profile').waitFor();
});

step('a bad path is named, and the old counts go', async () => {
  writeFileSync(join(repository, '.vscode/settings.json'), JSON.stringify({ 'runnel.path': join(dir, 'nowhere') }));
  await toast('which does not exist').waitFor();
  await statusItem('Runnel is not running').waitFor();
  assert.equal(await statusItem('models').count(), 0);
  assert.equal(await toast('ENOENT').count(), 0);
});

test('every setting but the path may differ by folder', () => {
  const { properties } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url))).contributes
    .configuration;
  assert.deepEqual(
    Object.keys(properties).filter((name) => properties[name].scope !== 'resource'),
    ['runnel.path'],
  );
});
