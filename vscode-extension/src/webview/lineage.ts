// The lineage panel in VS Code.

import type { LineageAction, Ready } from '../protocol';
import { dagreLayout } from './dagre';
import { LineageView } from './view';

const editor = acquireVsCodeApi();
const send = (message: LineageAction | Ready) => editor.postMessage(message);

const view = new LineageView({
  layout: dagreLayout,
  centre: (node, depth) => send({ action: 'centre', node, depth }),
  visit: (node, column) => send({ action: 'open', node, column }),
});
addEventListener('message', (event) => view.show(event.data));
send({ action: 'ready' });
