// A user's journey through the packaged extension, in real VS Code, and through the HTML lineage page.
// VSIX names the package and RUNNEL the binary. Screenshots go to SHOTS, if that names a folder.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { openWindow, panel, runCommand, startBrowser, startVSCode } from './vscode.mjs';

const { VSIX, RUNNEL, SHOTS } = process.env;
const dir = mkdtempSync(join(tmpdir(), 'runnel-'));
const browser = await startBrowser();
after(async () => {
  await browser.close();
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
});

const runnel = (cwd, ...args) => execFileSync(resolve(RUNNEL), args, { cwd, stdio: 'pipe', maxBuffer: 1 << 28 });
const shoot = (page, name) => SHOTS && page.screenshot({ path: join(SHOTS, `${name}.png`) });
const card = (view, id) => view.locator(`.card[data-node="${id}"]`);
const editorOf = (page, file) => page.locator(`.monaco-editor[data-uri*="${file}"]`);

function sample(name) {
  runnel(dir, 'init', `${name}/library`);
  return join(dir, name, 'library');
}

async function openSample(t, name, trusted, settings = {}) {
  const project = sample(name);
  mkdirSync(join(project, '.vscode'));
  writeFileSync(join(project, '.vscode/settings.json'), JSON.stringify(settings));
  const vscode = await startVSCode(join(dir, name), resolve(VSIX), { trusted });
  const page = await openWindow(browser, vscode.host, project, 'models/marts/member_activity.sql');
  t.after(async () => {
    await shoot(page, `${name}-end`);
    await page.close();
    await vscode.stop();
  });
  await page.locator('.statusbar-item', { hasText: /library · \w+ · 9 models/ }).waitFor();
  const editor = editorOf(page, 'member_activity.sql');
  // Lenses move the text down when they appear.
  await editor.locator('.codelens-decoration a').first().waitFor();
  const clickLens = async (title) => {
    // VS Code drops a pending refresh of lenses when the editor has no focus.
    await editor.locator('.view-line', { hasText: 'with borrowing' }).click();
    await editor.locator('.codelens-decoration a', { hasText: title }).first().click();
  };
  return { project, page, editor, clickLens };
}

/** The last use of a word in a line, once semantic tokens have made it an element of its own. */
function wordIn(editor, line, word) {
  return editor.locator('.view-line', { hasText: line }).getByText(word, { exact: true }).last();
}

test('from a typo to rows and lineage', async (t) => {
  const { project, page, editor, clickLens } = await openSample(t, 'trusted', true);

  await wordIn(editor, 'members.full_name', 'full_name').dblclick();
  await page.keyboard.type('ful_name');
  await editor.locator('.squiggly-error').waitFor({ state: 'attached' });
  await page.locator('.statusbar-item', { hasText: '9 models · 1 error' }).waitFor();
  await editor.locator('[class*="lightbulb-auto"]').first().waitFor();
  await page.keyboard.press('Control+.');
  await page.locator('.action-widget .monaco-list-row', { hasText: "Change to 'full_name'" }).waitFor();
  await shoot(page, 'fix');
  await page.keyboard.press('Enter');
  await editor.locator('.squiggly-error').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+s');

  const hoverColumn = async () => {
    await wordIn(editor, 'coalesce(borrowing.total_fines', 'total_fines').hover();
    await page.locator('.monaco-hover:visible', { hasText: 'fine_cents' }).waitFor();
  };
  await hoverColumn();
  await page.keyboard.press('Escape');

  await runCommand(page, 'Runnel: Build with Upstream');
  await editor.locator('.codelens-decoration', { hasText: /built/i }).first().waitFor();
  await clickLens('Build this model');
  await page.locator('.notification-toast', { hasText: 'member_activity' }).first().waitFor();
  assert.ok(existsSync(join(project, '.runnel')));
  await clickLens(/^Preview$/);
  await panel(page, 'Results').locator('td', { hasText: "Siobhán O'Neill" }).waitFor();
  await shoot(page, 'rows');
  await runCommand(page, 'Clear All Notifications');

  await runCommand(page, 'Toggle Primary Side Bar Visibility');
  await clickLens(/lineage/i);
  const view = panel(page, 'Lineage');
  await card(view, 'model.member_activity').locator('.toggle').click();
  await view.locator('select').selectOption('5');
  await card(view, 'model.member_activity').locator('.pick', { hasText: 'total_fines' }).click();
  await card(view, 'seed.raw_loans').locator('.lit', { hasText: 'fine_cents' }).waitFor();
  await view.getByText('Fit', { exact: true }).click();
  await hoverColumn();
  await shoot(page, 'lineage');

  await card(view, 'model.stg_loans').locator('.lit').hover();
  await card(view, 'model.stg_loans').locator('.visit').click();
  await editorOf(page, 'stg_loans.sql').waitFor();
  await view.locator('.card.focus[data-node="model.stg_loans"]').waitFor();

  // Unsaved text reaches the compiled SQL and the graph.
  await runCommand(page, 'Runnel: Show Compiled SQL');
  const compiled = editorOf(page, 'runnel-compiled');
  await compiled.locator('.view-line', { hasText: 'fine_cents / 100.0' }).waitFor();
  await editorOf(page, 'models/staging/stg_loans.sql').first().locator('.view-line').first().click();
  await page.keyboard.press('End');
  await page.keyboard.insertText(' 7 as week_days,');
  await compiled.locator('.view-line', { hasText: '7 as week_days' }).waitFor();
  await card(view, 'model.stg_loans').getByText('8 columns').waitFor();

  // The grid shows data as text, and rounds nothing.
  await page.keyboard.insertText(" '<b>bold</b>' as markup, 9007199254740993 as big,");
  await runCommand(page, 'Runnel: Preview Rows');
  await panel(page, 'Results').locator('td', { hasText: '<b>bold</b>' }).first().waitFor();
  await panel(page, 'Results').locator('td', { hasText: '9007199254740993' }).first().waitFor();
});

test('an untrusted workspace is analysed, and nothing runs', async (t) => {
  const settings = { 'runnel.dialect': 'trino', 'runnel.path': './a-program-of-the-project' };
  const { project, page, editor } = await openSample(t, 'untrusted', false, settings);
  await page.locator('.statusbar-item[aria-label*="Trino dialect"]').waitFor();
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await editor.locator('.view-line').first().click();
  await editor.locator('.codelens-decoration a', { hasText: /lineage/i }).click();
  await card(panel(page, 'Lineage'), 'model.loans').waitFor();
  await editor.locator('.view-line').first().click();
  await editor.locator('.codelens-decoration a', { hasText: 'Build this model' }).click();
  await page.locator('.notification-toast', { hasText: /trust/i }).first().waitFor();
  assert.ok(!existsSync(join(project, '.runnel')));
});

test('the HTML page lights a path, and stays usable with 2,000 models', async () => {
  const project = sample('page');
  const page = await browser.newPage({ viewport: { width: 1440, height: 700 } });
  const problems = [];
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  const open = async (...args) => {
    writeFileSync(join(dir, 'page.html'), runnel(project, 'lineage', '--format', 'html', ...args));
    await page.goto(pathToFileURL(join(dir, 'page.html')).href);
  };

  await open();
  await card(page, 'model.loans').locator('.toggle').click();
  await card(page, 'model.loans').locator('.pick', { hasText: 'status' }).click();
  await card(page, 'seed.raw_loans').locator('.lit', { hasText: 'returned_at' }).waitFor();
  await shoot(page, 'page');

  for (let i = 1; i <= 2000; i++) {
    const [left, right] = [i >> 1, Math.floor(i / 7)].map((n) => (n ? `m${n}` : 'loans'));
    const query = `select a.loan_id, b.fine from {{ ref('${left}') }} a join {{ ref('${right}') }} b using (loan_id)`;
    writeFileSync(join(project, `models/m${i}.sql`), query);
  }
  await open();
  assert.ok((await page.locator('.card').count()) <= 120);
  await page.locator('input').fill('m777');
  await page.keyboard.press('Enter');
  await page.locator('.card.focus[data-node="model.m777"] .toggle').click();
  await card(page, 'model.m777').locator('.pick', { hasText: 'fine' }).click();
  await card(page, 'model.m111').locator('.lit').waitFor();
  await shoot(page, 'page-large');
  assert.deepEqual(problems, []);
});
