// A user's journey through the packaged extension, in real VS Code.
// VSIX names the package and RUNNEL the binary. Screenshots go to SHOTS, if that names a folder.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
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
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  t.after(async () => {
    await shoot(page, `${name}-end`);
    await page.close();
    await vscode.stop();
  });
  await page.locator('.statusbar-item', { hasText: /library · [\w ]+ · 9 models/ }).waitFor();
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
  await panel(page, 'Results').getByRole('gridcell', { name: "Siobhán O'Neill" }).waitFor();
  await shoot(page, 'rows');
  await runCommand(page, 'Clear All Notifications');

  await runCommand(page, 'Toggle Primary Side Bar Visibility');
  await clickLens(/lineage/i);
  const view = panel(page, 'Lineage');
  await view.locator('.list .pick', { hasText: 'total_fines' }).click();
  await card(view, 'seed.raw_loans').getByText('fine_cents').waitFor();
  await hoverColumn();
  await shoot(page, 'lineage');

  // Opening a file from a path leaves the path on screen. Search finds what is not drawn.
  const stop = view.locator('.list li[data-node="model.stg_loans"]');
  await stop.hover();
  await stop.locator('.open').click();
  await editorOf(page, 'stg_loans.sql').waitFor();
  await view.getByRole('combobox').fill('giraffe');
  await view.getByText('Nothing matches').waitFor();
  await view.locator('.card.focus[data-node="model.member_activity"] .chosen').waitFor();
  await view.getByRole('combobox').fill('stg_loans');
  await view.getByRole('combobox').press('Enter');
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

  // The grid shows data as text, rounds nothing, and keeps its rows even.
  await page.keyboard.insertText(
    " '=<b>bold</b>' as markup, 9007199254740993 as big, repeat('line' || chr(10), 25) as long,",
  );
  await runCommand(page, 'Runnel: Preview Rows');
  const results = panel(page, 'Results');
  const cell = (text) => results.getByRole('gridcell').filter({ hasText: text }).first();
  await cell('9007199254740993').waitFor();
  assert.equal((await cell('line↵').boundingBox()).height, 22);
  await cell('line↵').dblclick();
  await results.locator('.viewer', { hasText: '125 characters' }).waitFor();
  await shoot(page, 'grid');
  await page.keyboard.press('Escape');
  await cell('<b>bold</b>').click();
  await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.press('Control+c');
  await page.waitForFunction(async () => (await navigator.clipboard.readText()) !== '');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "'=<b>bold</b>\t9007199254740993");
  const head = results.getByRole('columnheader').filter({ hasText: 'loan_id' });
  await head.click();
  await head.click();
  const ids = await results.locator('[data-column="4"]').allTextContents();
  assert.ok(ids.length > 9 && ids.every((id, i) => i === 0 || Number(id) < Number(ids[i - 1])), ids.join());
  const { width } = await head.boundingBox();
  await head.locator('.handle').hover();
  await page.mouse.down();
  await page.mouse.move(0, 0);
  await page.mouse.up();
  assert.ok((await head.boundingBox()).width < width);

  // Compare runs the unsaved text against the table, and leads on to what a changed column feeds.
  await editorOf(page, 'models/staging/stg_loans.sql')
    .first()
    .locator('.view-line', { hasText: 'cents_to_units' })
    .click();
  await page.keyboard.press('Home');
  await page.keyboard.insertText('2 * ');
  await editorOf(page, 'models/staging/stg_loans.sql')
    .locator('.codelens-decoration a', { hasText: 'Compare' })
    .click();
  await results.getByText('Paired by loan_id').waitFor();
  await results.locator('.line .new').first().waitFor();
  await results.locator('.entry', { hasText: 'member_activity' }).waitFor();
  await shoot(page, 'compare');
  await results.locator('.entry.column', { hasText: 'fine' }).click();
  await card(view, 'model.member_activity').getByText('total_fines').waitFor();
});

test('saving formats the file', async (t) => {
  const { project, page, editor } = await openSample(t, 'format', true, { 'editor.formatOnSave': true });
  await editor.locator('.view-line', { hasText: 'with borrowing' }).click();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText('SELECT 1   AS ID');
  // For its first seconds, a window on a busy machine saves without asking any formatter.
  const formatted = editor.locator('.view-line', { hasText: /select\s1\sas\sid/ });
  for (let saves = 0; saves < 20 && !(await formatted.isVisible()); saves++) {
    await page.keyboard.press('Control+s');
    await formatted.waitFor({ timeout: 3000 }).catch(() => {});
  }
  await formatted.waitFor();
  await page.locator('.tab.active:not(.dirty)').waitFor();
  assert.equal(readFileSync(join(project, 'models/marts/member_activity.sql'), 'utf8'), 'select 1 as id\n');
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
