// Bundles the extension and its webviews into dist/, and the HTML page's view into the Go package that embeds it.
// With --check it writes nothing, and fails if the committed view is not what its sources give.

import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const check = process.argv.includes('--check');
const common = { bundle: true, minify: true, write: !check, target: 'es2023', logLevel: 'warning' };

await build({ ...common, entryPoints: ['src/extension.ts'], outdir: 'dist', platform: 'node', external: ['vscode'] });
await build({ ...common, entryPoints: ['src/webview/lineage.ts', 'src/webview/results.ts'], outdir: 'dist' });

const banner = '/* Generated from vscode-extension/src/webview by `npm run build`. DO NOT EDIT. */';
const page = await build({
  ...common,
  entryPoints: ['src/webview/page.ts'],
  outdir: '../analysis/site/page',
  banner: { js: banner, css: banner },
});
for (const { path, text } of page.outputFiles ?? []) {
  if (readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date; run \`npm run build\` and commit it.`);
    process.exitCode = 1;
  }
}
