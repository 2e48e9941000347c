// The lineage panel in VS Code.

import type { Ready } from '../protocol';
import type { LineageAction, LineageState, Matches } from '../views';
import './theme.css';
import { Explorer } from './explorer/explorer';
import { SearchBox } from './explorer/searchbox';

const editor = acquireVsCodeApi();
const send = (message: LineageAction | Ready) => editor.postMessage(message);

/** The search box has one search in flight at most. */
let answer: (matches: Matches) => void = () => {};
const search = (query: string) =>
  new Promise<Matches>((resolve) => {
    answer = resolve;
    send({ action: 'search', query });
  });

const explorer: Explorer = new Explorer(
  {
    go: ({ node, column, depth }) => send({ action: 'go', node, column, depth }),
    open: { title: 'Go to the definition', run: (node, column) => send({ action: 'open', node, column }) },
  },
  new SearchBox(search, ({ node, column }) => explorer.go({ node, column })).element,
);
explorer.say('Open a model to see its lineage.');
document.body.append(explorer.element);

addEventListener('message', ({ data }: MessageEvent<LineageState>) => {
  if ('matches' in data) {
    answer(data.matches);
  } else if ('problem' in data) {
    explorer.say(data.problem);
  } else {
    explorer.show(data.view);
  }
});
send({ action: 'ready' });
