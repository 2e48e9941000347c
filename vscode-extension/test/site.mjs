// The site of `runnel docs` and the page of `runnel lineage --format html`, in a real browser.
// RUNNEL names the binary. Screenshots go to SHOTS, if that names a folder.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startBrowser } from './vscode.mjs';

const { RUNNEL, SHOTS } = process.env;
const dir = mkdtempSync(join(tmpdir(), 'runnel-'));
const browser = await startBrowser();
after(async () => {
  await browser.close();
  rmSync(dir, { recursive: true, force: true });
});

const runnel = (cwd, ...args) => execFileSync(resolve(RUNNEL), args, { cwd, stdio: 'pipe', maxBuffer: 1 << 28 });
const shoot = (page, name) => SHOTS && page.screenshot({ path: join(SHOTS, `${name}.png`) });
const card = (page, id) => page.locator(`.card[data-node="${id}"]`);
const listed = (page) => page.locator('.list li[data-side="downstream"]');

function sample(name, files = {}) {
  runnel(dir, 'init', `${name}/library`);
  const project = join(dir, name, 'library');
  for (const [path, content] of Object.entries(files)) {
    writeFileSync(join(project, path), content);
  }
  return project;
}

function siteOf(project) {
  runnel(project, 'docs', '--out', 'public');
  return pathToFileURL(join(project, 'public/index.html')).href;
}

/** Opens a page that must log nothing, and ask for nothing outside its own folder. */
async function open(t, address, options) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, ...options });
  const problems = [];
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => request.url().startsWith(new URL('.', address).href) || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(address);
  return page;
}

async function search(page, query) {
  await page.keyboard.press('/');
  await page.keyboard.type(query);
}

test('the site, by keyboard, from a search to a trace that can be shared', async (t) => {
  const markup = '<img src="https://example.com/x" onerror="alert(1)"></script>';
  const site = siteOf(
    sample('keyboard', {
      'models/odd.sql': `select fine as "a/b?#${markup.slice(0, 4)}" from {{ ref('loans') }} -- ${markup}`,
      'models/odd.yml': `models: [{name: odd, description: '**Bold** ${markup}'}]`,
    }),
  );
  const page = await open(t, site);
  await search(page, 'giraffe');
  await page.getByText('Nothing matches “giraffe”.').waitFor();
  await page.keyboard.press('Escape');
  await search(page, 'member_activity total_f');
  await page.keyboard.press('Enter');
  await page.locator('tr.chosen', { hasText: 'total_fines' }).waitFor();
  await page.getByText('One row per member_id').waitFor();
  await page.locator('.tests li', { hasText: 'unique' }).first().waitFor();
  await page.getByText('Compiled', { exact: true }).press('Enter');
  await page.locator('.code', { hasText: '"main"."loans"' }).waitFor();
  await shoot(page, 'site');
  await page.locator('tr.chosen .trace a').press('Enter');
  await page.getByText('Upstream', { exact: true }).press('Enter');
  await page.waitForURL(/direction=upstream/);

  const shared = await open(t, page.url(), { colorScheme: 'dark' });
  await card(shared, 'seed.raw_loans').getByText('fine_cents').waitFor();
  const background = () => shared.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await shared.getByLabel('Switch between light and dark').click();
  assert.notEqual(await background(), dark);

  await page.goto(`${site}#/model.odd`);
  await page.locator('.prose strong', { hasText: 'Bold' }).waitFor();
  assert.equal(await page.locator('img').count(), 0);
  await page.locator('.code', { hasText: markup }).waitFor();
  await page.locator('tbody .trace a').click();
  await card(page, 'model.odd').getByText('a/b?#<img').waitFor();
  await page.goto(`${site}#/model.gone%`);
  await page.getByText('Nothing here is called').waitFor();
});

test('the served site fits a phone', async (t) => {
  const server = spawn(resolve(RUNNEL), ['docs', 'serve', '--port', '0'], { cwd: sample('phone') });
  t.after(() => server.kill());
  const address = String(await once(server.stdout, 'data')).match(/http:\S+/)[0];
  const page = await open(t, address, { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  await page.getByLabel('Browse the project').tap();
  await page.locator('.tree summary', { hasText: 'marts' }).tap();
  await page.locator('.tree').getByText('loans', { exact: true }).tap();
  await page.locator('tr[data-column="fine"]').waitFor();
  assert.ok(await page.locator('article').evaluate((article) => article.scrollWidth <= 360));
  await page.locator('tr[data-column="fine"] .trace a').tap();
  await listed(page).filter({ hasText: 'member_activity' }).first().waitFor();
  await shoot(page, 'site-phone');
});

test('the page shows all that a column reaches among 2,000 models, with whole names', async (t) => {
  const name = (n) => (n ? `intermediate_circulation__loans_by_branch_and_day_${n}` : 'loans');
  const files = {};
  for (let i = 1; i <= 2000; i++) {
    const [left, right] = [name(i >> 1), name(Math.floor(i / 7))];
    const [fine, filter] = i % 5 ? ['b.fine', ''] : ['0 as fine', 'where a.fine > 0'];
    files[`models/${name(i)}.sql`] =
      `select a.loan_id, ${fine} from {{ ref('${left}') }} a join {{ ref('${right}') }} b using (loan_id) ${filter}`;
  }
  const project = sample('page', files);
  writeFileSync(join(dir, 'page.html'), runnel(project, 'lineage', '--format', 'html'));
  const page = await open(t, pathToFileURL(join(dir, 'page.html')).href);
  await page.locator('.card.focus').waitFor();
  await search(page, 'stg_loans.fine');
  await page.keyboard.press('Enter');
  await page.getByText('Only join, filter or read it').waitFor();

  const { nodes } = JSON.parse(runnel(project, 'lineage', 'stg_loans.fine', '--downstream', '--json'));
  const shown = await listed(page).evaluateAll((items) => items.map((item) => item.dataset.node));
  assert.ok(shown.length > 1000);
  assert.deepEqual(['model.stg_loans', ...shown].sort(), Object.keys(nodes).sort());

  await page
    .locator(`.list li[data-node="${shown.at(-1)}"] .pick`)
    .first()
    .click();
  await page.locator(`.card.picked[data-node="${shown.at(-1)}"]`).waitFor();
  const cut = await page.locator('.card .name').evaluateAll((all) => all.filter((n) => n.scrollWidth > n.clientWidth));
  assert.equal(cut.length, 0);
  await shoot(page, 'page-large');
});
